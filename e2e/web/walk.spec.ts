import { setTimeout } from 'node:timers/promises';
import { Random } from '../../packages/core/test/support/random.ts';
import { Editor } from './support/editor.ts';
import { expect, NETWORK_ERROR, test } from './support/test.ts';
import { type Tree, UnsteadyServer } from './support/unsteady.ts';

const WALKS = Number(process.env.FFS_WALKS ?? 1);
const ROUNDS = 6;
const ACTIONS = ['mkdir', 'upload', 'replace', 'skip', 'rename', 'move', 'delete', 'undo', 'undo'] as const;
/** `killed` strikes at some moment within a round. The others last the whole round. */
const FAULTS = ['none', 'stopped', 'deaf', 'paused', 'killed'] as const;

type Fault = (typeof FAULTS)[number];

const isBelow = (path: string, name: string) => path === name || path.startsWith(`${name}/`);
const without = (tree: Tree, name: string) =>
  Object.fromEntries(Object.entries(tree).filter(([path]) => !isBelow(path, name)));
const moved = (tree: Tree, from: string, to: string) =>
  Object.fromEntries(
    Object.entries(tree).map(([path, text]) => [
      isBelow(path, from) ? to + path.slice(from.length) : path,
      text,
    ]),
  );

/** A visitor who acts at random in the top folder, with a model of what the volume should then hold. */
class Walk {
  tree: Tree = { 'a.txt': 'a', 'b.txt': 'b', 'box/': '', 'box/a.txt': 'other' };
  /** The tree before each step that can still be undone. */
  #before: Tree[] = [];
  #names = 0;
  readonly #random: Random;
  readonly #editor: Editor;

  constructor(random: Random, editor: Editor) {
    this.#random = random;
    this.#editor = editor;
  }

  get #top(): string[] {
    return [...new Set(Object.keys(this.tree).map((path) => path.split('/')[0]))];
  }

  #pick(names: string[]): string | undefined {
    return this.#random.pick(names);
  }

  #become(tree: Tree): void {
    this.#before.push(this.tree);
    this.tree = tree;
  }

  /** Another device adds a file, which no undo may take away. */
  async addFromElsewhere({ machine, store }: UnsteadyServer): Promise<void> {
    const name = `n${this.#names++}`;
    await machine.ok(['put', store, '-', `/${name}`], { input: name });
    for (const tree of [this.tree, ...this.#before]) tree[name] = name;
  }

  /** While the store is away, a tab can change only the folders that it has read. A search reads them all. */
  async readEveryFolder(): Promise<void> {
    const { page } = this.#editor;
    await page.getByRole('searchbox').fill('absent');
    await page.getByRole('heading', { name: /^No/ }).waitFor();
    await page.getByRole('searchbox').fill('');
    await page.getByRole('searchbox').blur();
  }

  forgetUndo(): void {
    this.#before = [];
  }

  async expectOnScreen(): Promise<void> {
    await expect.poll(async () => (await this.#editor.names()).sort()).toEqual(this.#top.sort());
  }

  /** Takes one step, and says which. It may cancel a step that a fault holds up. */
  async step(fault: Fault): Promise<string> {
    const [editor, tree, steps] = [this.#editor, this.tree, this.#before.length];
    const fresh = `n${this.#names++}`;
    const name = this.#pick(this.#top);
    const file = this.#pick(this.#top.filter((name) => name in tree));
    const folder = this.#pick(this.#top.filter((other) => !(other in tree) && other !== name));
    const action = this.#random.pick(ACTIONS);
    const isHeldUp = fault === 'stopped' || fault === 'deaf';
    let label = '';
    if (action === 'undo' && steps > 0) {
      await editor.page.keyboard.press('Control+z');
      this.tree = this.#before.pop() as Tree;
      label = 'Undo: ';
    } else if (action === 'replace' && file) {
      await editor.add({ [file]: fresh });
      await editor.button('Replace').click();
      this.#become({ ...tree, [file]: fresh });
      label = `Upload “${file}”`;
    } else if (action === 'skip' && file) {
      await editor.add({ [file]: fresh, [fresh]: fresh });
      await editor.button('Skip').click();
      this.#become({ ...tree, [fresh]: fresh });
      label = 'Upload 2 items';
    } else if (action === 'rename' && name) {
      await editor.rename(name, fresh);
      this.#become(moved(tree, name, fresh));
      label = `Rename “${name}”`;
    } else if (action === 'move' && name && folder) {
      const to = `${folder}/${name}`;
      await editor.move(name, folder);
      if (Object.keys(tree).some((path) => isBelow(path, to))) await editor.button('Replace').click();
      this.#become(moved(without(tree, to), name, to));
      label = `Move “${name}”`;
    } else if (action === 'delete' && name) {
      await editor.act(name, 'Delete');
      this.#become(without(tree, name));
      label = `Delete “${name}”`;
    } else if (action === 'mkdir') {
      await editor.mkdir(fresh);
      this.#become({ ...tree, [`${fresh}/`]: '' });
      label = `Make “${fresh}”`;
    } else {
      const content = fresh.repeat(1000);
      await editor.add({ [fresh]: content });
      this.#become({ ...tree, [fresh]: content });
      label = `Upload “${fresh}”`;
    }
    await this.expectOnScreen();
    await editor.button('Recent changes').click();
    const newest = editor.dialog.getByRole('listitem').first();
    await expect(newest).toContainText(label);
    if (isHeldUp || fault === 'none')
      await expect(newest).toContainText(isHeldUp ? /Kept in this browser|Storing…/ : /Stored|Uploaded/);
    const cancels = isHeldUp && this.#before.length > steps && this.#random.below(4) === 0;
    if (cancels) {
      await editor.button('Cancel', newest).click();
      await expect(newest).toContainText('Cancelling');
      this.tree = this.#before.pop() as Tree;
    }
    await editor.button('Close', editor.dialog).click();
    await this.expectOnScreen();
    return cancels ? `${label}, cancelled` : label;
  }
}

for (let seed = 1; seed <= WALKS; seed++) {
  test(`what the screen claims is what the volume holds, seed ${seed} @desktop`, async ({
    page,
    world,
    expectedErrors,
  }) => {
    expectedErrors.push(NETWORK_ERROR);
    page.on('dialog', (question) => question.accept());
    const [random, editor] = [new Random(`walk ${seed}`), new Editor(page, world)];
    const walk = new Walk(random, editor);
    const server = await UnsteadyServer.with(world, walk.tree);
    await editor.unlock(server.url, server.key);

    for (let round = 0; round < ROUNDS; round++) {
      const fault = random.pick(FAULTS);
      const leaving = fault === 'stopped' || fault === 'deaf' ? random.pick(['', 'reload', 'lock']) : '';
      await test.step(`round ${round}: ${fault} ${leaving}`, async () => {
        await walk.readEveryFolder();
        await walk.expectOnScreen();
        if (fault === 'stopped') await server.stop();
        if (fault === 'paused') server.signal('SIGSTOP');
        if (fault === 'deaf') server.line = 'deaf';
        const striking = fault === 'killed' && setTimeout(random.below(1500)).then(() => server.stop());
        for (let count = 1 + random.below(4); count > 0; count--) {
          test.info().annotations.push({ type: fault, description: await walk.step(fault) });
        }
        if (striking) await striking;
        else if (fault !== 'none') await expect(page.locator('.saving')).not.toBeEmpty();
        if (leaving) await expect(editor.unstored).toContainText('This browser keeps them');
        if (leaving === 'reload') await page.goto('about:blank');
        if (leaving === 'lock') for (const name of ['Lock', 'Lock anyway']) await editor.button(name).click();
        const hasRival = random.chance(0.25);
        if (hasRival) await walk.addFromElsewhere(server);

        server.line = 'good';
        if (fault === 'paused') server.signal('SIGCONT');
        if (!server.isRunning) await server.start();
        if (leaving) {
          if (leaving === 'reload') await page.goto(server.url);
          await editor.submitPassword(server.key);
          await editor.enter();
          await editor.finishTransfers();
          walk.forgetUndo();
        } else await page.evaluate(() => dispatchEvent(new Event('online')));
        await editor.saved();
        expect(await server.tree()).toEqual(walk.tree);
        if (hasRival) await editor.button('Look for changes').click();
        await walk.expectOnScreen();
        if (await editor.transfers.isVisible()) await editor.finishTransfers();
      });
    }
    await server.machine.ok(['check', server.store, '--read-data']);
  });
}
