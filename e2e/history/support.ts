import { cpSync, readFileSync } from 'node:fs';
import {
  createVolume,
  hasCode,
  labelOfPath,
  openVolume,
  type Platform,
  type Settings,
  type Volume,
} from '@ffs/core';
import { nodePlatform } from '@ffs/core/node';
import { MemoryLocalState } from '@ffs/core/testing';
import { type Simulator, startSimulator } from '@ffs/flickr-sim';
import { openStore } from '@ffs/stores';
import { afterAll, expect, onTestFinished } from 'vitest';
import {
  imagesIn,
  type Machine,
  onTerminal,
  PASSWORD,
  type Result,
  Sandbox,
  sha256,
  typist,
  waitFor,
} from '../support/index.ts';

export const SECOND_PASSWORD = 'lantern quartz meadow violin harbor';
export const THIRD_PASSWORD = 'cactus ribbon glacier tomato anvil';

export type Tree = Record<string, string | Uint8Array>;

const stretched = new Map<string, Promise<Uint8Array>>();

/** The real derivation, done once for each password and salt, so that checks in this process cost little. */
const platform: Platform = {
  ...nodePlatform,
  async stretch(password, salt) {
    const id = Buffer.concat([salt, password]).toString('hex');
    const key = stretched.get(id) ?? nodePlatform.stretch(password, salt);
    stretched.set(id, key);
    return Uint8Array.from(await key);
  },
};

/** A store as a machine with this environment names it. */
export interface Place {
  store: string;
  env?: NodeJS.ProcessEnv;
}

export interface Vault extends Place {
  key: string;
  /** A machine that knows the recovery key. */
  ffs: Machine;
}

/** Runs `work` on a volume in this process, as a machine that has never seen it, and commits. */
export async function inVolume<T>(
  { store, env }: Place,
  password: string,
  work: (volume: Volume) => Promise<T>,
): Promise<T> {
  const options = { platform, local: new MemoryLocalState() };
  const volume = await openVolume(await openStore(store, { env }), { password }, options);
  try {
    const result = await work(volume);
    await volume.commit({ message: 'test' });
    return result;
  } finally {
    await volume.close();
  }
}

export async function writeFiles(volume: Volume, tree: Tree): Promise<void> {
  for (const [path, content] of Object.entries(tree)) {
    await volume.mkdir(path.slice(0, path.lastIndexOf('/') + 1), { parents: true });
    await volume.writeFile(path, Buffer.from(content));
  }
}

/** Leaves one version in which these files are added or replaced. */
export function write(vault: Vault, tree: Tree): Promise<void> {
  return inVolume(vault, vault.key, (volume) => writeFiles(volume, tree));
}

export function opens(place: Place, password: string): Promise<boolean> {
  return inVolume(place, password, async () => true).catch((error) => {
    if (hasCode(error, 'no-volume')) return false;
    throw error;
  });
}

/** Every file of the present with its text, or its hash if it is long. Compare it with {@link asRead}. */
export function filesIn(place: Place, password: string): Promise<Record<string, string>> {
  return inVolume(place, password, async (volume) => {
    const files: Record<string, string> = {};
    const visit = async (folder: string) => {
      for await (const { name, kind } of volume.list(folder)) {
        if (kind === 'directory') await visit(`${folder}${name}/`);
        else {
          const pieces = [];
          for await (const piece of volume.read(folder + name)) pieces.push(Buffer.from(piece));
          files[folder + name] = summaryOf(Buffer.concat(pieces));
        }
      }
    };
    await visit('/');
    return files;
  });
}

function summaryOf(content: string | Uint8Array): string {
  return content.length > 100 ? sha256(content) : Buffer.from(content).toString();
}

export function asRead(tree: Tree): Record<string, string> {
  return Object.fromEntries(Object.entries(tree).map(([path, content]) => [path, summaryOf(content)]));
}

export { namesIn } from '../support/index.ts';

export function expectRefusal(result: Result, status: number, words: string): void {
  expect(result.stderr).toContain(words);
  expect(result.status, result.stderr).toBe(status);
}

/** Makes volumes for the tests of one file, in a sandbox that ends with it. */
export class Lab {
  readonly box = new Sandbox();
  #count = 0;
  #empty: Promise<{ store: string; key: string }> | undefined;

  constructor() {
    afterAll(() => this.box.remove());
  }

  newPath(): string {
    return this.box.path(`item-${this.#count++}`);
  }

  /** A folder store whose volume opens with {@link PASSWORD}. All are copies of one, which spares derivations. */
  async vault(tree: Tree = {}, settings?: Partial<Settings>): Promise<Vault> {
    this.#empty ??= this.#create();
    const { store, key } = await this.#empty;
    const vault = this.copyOf({ store, key });
    if (settings) await inVolume(vault, key, async ({ upkeep }) => upkeep?.configure(settings));
    await write(vault, tree);
    return vault;
  }

  copyOf({ store, key }: Pick<Vault, 'store' | 'key'>): Vault {
    const copy = this.newPath();
    cpSync(store, copy, { recursive: true, preserveTimestamps: true });
    return { store: copy, key, ffs: this.box.machine({ FFS_PASSWORD: key }) };
  }

  /** The same volume in the account of a new simulator, which ends with the test. */
  async onFlickr({ store, key }: Vault) {
    const sim = await startSimulator();
    onTestFinished(() => sim.close());
    const env = { ...sim.env, FFS_RETRY_SECONDS: '0.2' };
    // They are an hour old, so that a listing which lags still shows them.
    for (const { name, path } of imagesIn(store)) {
      await sim.seed({
        bytes: readFileSync(path),
        title: labelOfPath(name),
        time: Date.now() - 3_600_000,
      });
    }
    sim.resetStats();
    return { sim, store: 'flickr:', env, key, ffs: this.box.machine({ ...env, FFS_PASSWORD: key }) };
  }

  async #create() {
    const store = this.newPath();
    const volume = await createVolume(await openStore(store, { create: true }), PASSWORD, { platform });
    const key = volume.keys?.recoveryKey() ?? '';
    await volume.close();
    return { store, key };
  }
}

/** Runs `ffs` on a terminal, and types each answer once its question has appeared. */
export async function converse(ffs: Machine, args: string[], dialogue: [string, string][], env = {}) {
  const running = ffs.start(args, { under: onTerminal, env });
  const type = typist(running);
  for (const [question, answer] of dialogue) await type(question, `${answer}\r`);
  return running.done;
}

/** Kills `ffs` once the simulator has carried out `count` of its writes. False if it finished with fewer. */
export async function killAfterWrites(sim: Simulator, ffs: Machine, args: string[], count: number, env = {}) {
  // The last of them is never answered, and no later one is carried out.
  sim.addFault({ on: 'write', kind: 'hang', when: 'after', skip: count - 1, count: 1 });
  sim.addFault({ on: 'write', kind: 'hang', when: 'before', skip: count - 1 });
  sim.resetStats();
  const { child, done } = ffs.start(args, { env, input: '' });
  await waitFor(
    'the write',
    () => sim.stats().uploads + sim.stats().deletes >= count || child.exitCode !== null,
  );
  child.kill('SIGKILL');
  const { status, stderr } = await done;
  expect([null, 0], stderr).toContain(status);
  sim.clearFaults();
  return status === null;
}
