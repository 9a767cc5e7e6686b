import { createVolume, FfsError, openVolume, type Volume } from '@ffs/core';
import { Random, testPlatform } from '@ffs/core/testing';
import { expect, test } from 'vitest';
import { nameOf, parentOf } from '../src/paths.ts';
import type { Edit, Step } from '../src/steps/types.ts';
import { Steps } from '../src/worker/steps/steps.ts';
import { journalsOf, Line, TabJournal, until } from './fakes.ts';
import { contentsOf, fileAt } from './support.ts';

const WALKS = Number(process.env.FFS_WALKS ?? 4);
const ROUNDS = 12;
/** Few, so that they clash. */
const NAMES = ['a', 'b', 'c'];
const CHOICES = ['replace', 'keep-both', 'skip'] as const;

type Tree = Record<string, string>;

/** One tab. It does not predict what a step does, but checks what the step's state says about the files. */
class Tab {
  readonly steps: Steps;
  readonly volume: Volume;
  readonly journal: TabJournal;
  readonly #random: Random;
  /** The files before each step that can be undone. */
  readonly #before: Tree[] = [];

  constructor(random: Random, volume: Volume, journal: TabJournal, left?: TabJournal) {
    this.#random = random;
    this.volume = volume;
    this.journal = journal;
    this.steps = new Steps(volume, journalsOf(journal, left));
  }

  get pending(): Step[] {
    return this.steps.ledger.steps.filter(({ state }) => state === 'pending');
  }

  async #start(id: string, tree: Tree): Promise<void> {
    const [random, steps] = [this.#random, this.steps];
    const some = <Item>(make: () => Item) => Array.from({ length: 1 + random.below(3) }, make);
    const upFrom = (path: string): string[] => (path === '/' ? [] : [path, ...upFrom(parentOf(path))]);
    const paths = [...new Set(Object.keys(tree).flatMap((path) => upFrom(path.replace(/\/$/, ''))))];
    const folder = random.pick(['', ...paths.filter((path) => !(path in tree))]);
    const path = () => random.pick(paths) ?? '/gone';
    const onClash = random.pick(CHOICES);
    if (random.chance(0.35)) {
      const uploads = some(() =>
        fileAt(some(() => random.pick(NAMES)).join('/'), id.padEnd(random.pick([1, 5000]), ' ')),
      );
      return steps.upload(id, 'Upload files', { folder: folder || '/', uploads, taken: NAMES, onClash });
    }
    const moment = random.pick((await this.volume.history?.log()) ?? [])?.name;
    const edit = random.pick<Edit>([
      { kind: 'mkdir', path: `${folder}/${random.pick(NAMES)}` },
      { kind: 'remove', paths: some(path) },
      { kind: 'move', moves: some(path).map((from) => ({ from, to: `${folder}/${nameOf(from)}` })), onClash },
      { kind: 'move', moves: [{ from: path(), to: `${folder}/${random.pick(NAMES)}` }] },
      { kind: 'restore', moment, items: some(() => ({ path: random.chance(0.2) ? '/' : path() })) },
    ]);
    await steps.edit(id, `Change ${JSON.stringify(edit)}`, edit).catch((error) => {
      if (!(error instanceof FfsError)) throw error;
    });
  }

  async step(id: string): Promise<void> {
    const [random, steps] = [this.#random, this.steps];
    const before = await contentsOf(this.volume);
    const expectFiles = async (tree: Tree | undefined) =>
      expect(await contentsOf(this.volume), JSON.stringify([before, steps.ledger.steps.slice(-8)])).toEqual(
        tree,
      );
    if (random.chance(0.3)) {
      expect(await steps.undo(id)).toBe(this.#before.length > 0);
      return expectFiles(this.#before.pop() ?? before);
    }
    await this.#start(id, before);
    const step = steps.ledger.steps.find((step) => step.id === id) as Step;
    const isSettled = () => step.state !== 'pending' || (step.kept && step.phase !== 'working');
    const cancels = random.below(8);
    if (cancels === 0) await steps.cancel(id);
    await until(isSettled);
    if (cancels === 1) await steps.cancel(id);
    await until(isSettled);
    if (step.can.undo) this.#before.push(before);
    else await expectFiles(before);
  }
}

test.each(Array.from({ length: WALKS }, (_, seed) => seed))(
  'steps that fail, are cancelled, undone or left by a closed tab do what they say, seed %i',
  async (seed) => {
    const [random, secret, options] = [
      new Random(seed),
      { password: 'password' },
      { platform: testPlatform },
    ];
    let line = new Line();
    await (await createVolume(line, secret.password, options)).close();
    async function openTab(left?: TabJournal) {
      const journal = new TabJournal();
      return new Tab(random, await openVolume(line, secret, { ...options, journal }), journal, left);
    }
    let tab = await openTab();

    for (let round = 0; round < ROUNDS; round++) {
      for (let count = 1 + random.below(6); count > 0; count--) {
        if (random.chance(0.4)) line.state = random.pick(['good', 'cut', 'deaf'] as const);
        await tab.step(`${round}.${count}`);
      }
      const shown = await contentsOf(tab.volume);
      if (line.state !== 'good' && random.chance(0.4)) {
        await until(() => tab.pending.every(({ kept }) => kept));
        await tab.steps.ledger.keep();
        // The closed tab stays behind with the store as it was, and a line that is never mended.
        const left = tab.journal.copy();
        const { files, counts } = line;
        line.state = 'cut';
        line = Object.assign(new Line(), { files: new Map(files), counts: { ...counts } });
        tab = await openTab(left);
        await tab.steps.ledger.recover();
        await until(() => left.held === undefined);
        expect(tab.steps.ledger.steps.filter(({ state }) => state === 'failed')).toEqual([]);
      }
      line.state = 'good';
      await until(() => {
        tab.steps.ledger.retries.wake();
        return tab.pending.length === 0;
      });
      expect(await contentsOf(await openVolume(line, secret, options))).toEqual(shown);
      expect(await contentsOf(tab.volume)).toEqual(shown);
    }
    expect(await (await openVolume(line, secret, options)).check({ readData: true })).toMatchObject({
      ok: true,
    });
    await tab.volume.close();
  },
);
