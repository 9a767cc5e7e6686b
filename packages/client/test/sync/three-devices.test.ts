// Three devices edit real folders and sync side by side, while their syncs are killed, lose the store, or find the
// very file changing that they are about to touch. FFS_SYNC_SEEDS=FROM-TO runs other seeds than the sample.

import fs from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { text } from 'node:stream/consumers';
import { FfsError, type Volume } from '@ffs/core';
import { type MemoryStore, Random } from '@ffs/core/testing';
import { syncStateOf } from '@ffs/machine';
import { expect, onTestFailed, test, vi } from 'vitest';
import { walk } from '../../src/index.ts';
import { filesIn, type Laptop, laptops, TOP } from './laptops.ts';

const [FROM, TO = FROM] = (process.env.FFS_SYNC_SEEDS ?? '1-4').split('-').map(Number);
const ROUNDS = 12;
const NAMES = ['a', 'b', 'A', 'c.txt'];
const DISK_CALLS = [
  'renameSync',
  'linkSync',
  'unlinkSync',
  'rmSync',
  'rmdirSync',
  'mkdirSync',
  'symlinkSync',
  'openSync',
] as const;

/** What befalls a sync, after so many of its calls to the disk or the store. */
interface Mishap {
  kind: 'kill' | 'outage' | 'edit';
  calls: number;
  /** What a killed sync had saved. */
  state?: Promise<Buffer | undefined>;
}

class Story {
  /** What has been written, and not overwritten or deleted by anyone who had it before them. */
  readonly owed = new Set<string>();
  /** What a sync has deleted or replaced. */
  readonly destroyed = new Set<string>();
  /** Shown with a failure, since syncs side by side take other turns in each run. */
  readonly log: string[] = [];
  readonly #mishaps = new Map<Laptop, Mishap>();
  #isUser = false;
  #writes = 0;

  constructor(
    private readonly random: Random,
    all: Laptop[],
    store: MemoryStore,
  ) {
    for (const laptop of all) laptop.store = this.#lineTo(store, laptop);
    for (const call of DISK_CALLS) {
      const real = fs[call] as (...values: unknown[]) => never;
      vi.spyOn(fs, call).mockImplementation((...values: unknown[]) => {
        const path = String(values[call === 'linkSync' || call === 'symlinkSync' ? 1 : 0]);
        const laptop = all.find(({ folder }) => path.startsWith(`${folder}/`));
        if (laptop && !this.#isUser && !path.includes('.ffs-sync')) this.#before(laptop, path);
        if (laptop && !this.#isUser && call === 'unlinkSync' && !/\.(part|path)$/.test(path))
          this.#asUser(() => this.#contentsAt(path).map((content) => this.destroyed.add(content)));
        return real(...values);
      });
    }
  }

  #lineTo(store: MemoryStore, laptop: Laptop): MemoryStore {
    const check = () => this.#before(laptop);
    return Object.assign(Object.create(store), {
      async put(...values: Parameters<MemoryStore['put']>) {
        check();
        const image = await store.put(...values);
        check();
        return image;
      },
      get: async (...values: Parameters<MemoryStore['get']>) => check() ?? store.get(...values),
      delete: async (locator: string) => check() ?? store.delete(locator),
      list: (...values: Parameters<MemoryStore['list']>) => check() ?? store.list(...values),
    });
  }

  /** `path` is that of a call to the disk. */
  #before(laptop: Laptop, path?: string): undefined {
    const mishap = this.#mishaps.get(laptop);
    if (
      !mishap ||
      (mishap.kind === 'outage' && path) ||
      (mishap.kind === 'edit' && !path) ||
      mishap.calls-- > 0
    )
      return;
    if (mishap.kind === 'edit') {
      mishap.calls = this.random.below(10);
      // Nobody opens a passing name in the moment for which it exists.
      const isPassing = !path || /\.part$|conflict/.test(path);
      const name = relative(laptop.folder, path ?? '');
      this.edit(laptop, isPassing ? { avoided: name } : { given: name });
      return;
    }
    if (mishap.kind === 'kill') mishap.state ??= syncStateOf(laptop.folder).read();
    throw new FfsError('unreachable', `A simulated ${mishap.kind}.`);
  }

  #asUser<T>(act: () => T): T {
    this.#isUser = true;
    try {
      return act();
    } finally {
      this.#isUser = false;
    }
  }

  #contentsAt(path: string): string[] {
    const stat = fs.lstatSync(path, { throwIfNoEntry: false });
    if (stat?.isDirectory()) return Object.values(filesIn(path));
    return stat ? [stat.isFile() ? fs.readFileSync(path, 'latin1') : `-> ${fs.readlinkSync(path)}`] : [];
  }

  edit(laptop: Laptop, { given, avoided }: { given?: string; avoided?: string } = {}): void {
    const { random, owed } = this;
    this.#asUser(() => {
      const existing = Object.keys(laptop.files()).filter(
        (path) => !path.endsWith('.part') && path !== avoided,
      );
      const fresh = () => Array.from({ length: 1 + random.below(3) }, () => random.pick(NAMES)).join('/');
      const name = given ?? (existing.length > 0 && random.chance(0.5) ? random.pick(existing) : fresh());
      const clear = (path: string) => {
        for (const content of this.#contentsAt(path)) owed.delete(content);
        fs.rmSync(path, { recursive: true, force: true });
      };
      const prepare = (path: string): string => {
        if (path === laptop.folder) return path;
        const folder = prepare(dirname(path));
        if (!fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
          clear(folder);
          fs.mkdirSync(folder);
        }
        return path;
      };
      const path = prepare(laptop.at(name));
      const found = fs.lstatSync(path, { throwIfNoEntry: false });
      const content = `${laptop.name} ${++this.#writes};`;
      const choice = random.below(12);
      const before = laptop.files();
      if (choice < 2) clear(path);
      else if (choice < 5 && found) {
        const from = choice === 2 && name.includes('/') ? dirname(path) : path;
        const to = join(
          random.pick([laptop.folder, dirname(from)]),
          random.pick([...NAMES, `moved ${this.#writes}`]),
        );
        if (!fs.lstatSync(to, { throwIfNoEntry: false })) fs.renameSync(from, to);
      } else if (choice === 5 && found?.isFile()) fs.chmodSync(path, found.mode ^ 0o100);
      else if (choice === 6) {
        clear(path);
        fs.symlinkSync(content, path);
        owed.add(`-> ${content}`);
      } else {
        const text = content.repeat(random.pick([1, 1, 100]));
        if (found?.isFile() && choice < 10) owed.delete(fs.readFileSync(path, 'latin1'));
        else clear(path);
        fs.writeFileSync(path, text);
        owed.add(text);
      }
      const after = laptop.files();
      for (const path of Object.keys({ ...before, ...after }))
        if (before[path] !== after[path])
          this.log.push(`${laptop.name}'s user: ${path} = ${after[path]?.split(';')[0]}`);
    });
  }

  async sync(laptop: Laptop): Promise<void> {
    const kind = this.random.pick(['kill', 'outage', 'edit', 'edit', undefined] as const);
    const mishap: Mishap | undefined = kind && { kind, calls: this.random.below(kind === 'edit' ? 6 : 25) };
    if (mishap) this.#mishaps.set(laptop, mishap);
    const say = (text: string) => this.log.push(`${laptop.name}: ${text}`);
    const onChange = (change: object) => say(Object.values(change).join(' '));
    say('starts');
    await laptop.sync({ confirm: async () => {}, onChange }).catch((error) => {
      say(error.message);
      if (!mishap || mishap.calls >= 0 || kind === 'edit') throw error;
    });
    say('ends');
    this.#mishaps.delete(laptop);
    const saved = await mishap?.state;
    if (saved) await syncStateOf(laptop.folder).write(saved);
  }
}

async function contentsInHistory(volume: Volume): Promise<Set<string>> {
  const all = new Set<string>();
  for (const { name } of (await volume.history?.log()) ?? []) {
    const files = await volume.history?.at(name);
    if (!files || !(await files.stat(TOP))) continue;
    for await (const { path, stat } of walk(files, TOP, (error) => expect.fail(error.message)))
      if (stat.kind !== 'directory')
        all.add(stat.target ? `-> ${stat.target}` : await text(files.read(path)));
  }
  return all;
}

test.each(Array.from({ length: TO - FROM + 1 }, (_, index) => FROM + index))(
  'seed %i: all converge, no edit is lost, and what a sync destroys is in history',
  async (seed) => {
    const random = new Random(seed);
    const { a, b, c, store } = await laptops(seed % 3 === 0 ? 1 : 2);
    const all = [a, b, c];
    const story = new Story(random, all, store);
    onTestFailed(() => console.log(story.log.join('\n')));
    for (let round = 0; round < ROUNDS; round++) {
      for (const laptop of all) for (let count = random.below(5); count > 0; count--) story.edit(laptop);
      const syncing = all.filter(() => random.chance(0.7));
      if (random.chance(0.5)) await Promise.all(syncing.map((laptop) => story.sync(laptop)));
      else for (const laptop of syncing) await story.sync(laptop);
    }
    for (const laptop of [a, b, c, a, b])
      expect((await laptop.sync({ confirm: async () => {} })).failures).toEqual([]);
    for (const laptop of all) expect((await laptop.sync()).changes).toEqual([]);
    const files = a.files();
    expect([b.files(), c.files()]).toEqual([files, files]);
    expect(story.owed.size).toBeGreaterThan(0);
    expect([...story.owed].filter((content) => !Object.values(files).includes(content))).toEqual([]);
    const history = await a.inVolume(contentsInHistory);
    expect([...story.destroyed].filter((content) => !history.has(content))).toEqual([]);
  },
);
