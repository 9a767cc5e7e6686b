import type { FileHandle, Platform, Volume } from '../../src/index.ts';
import { hasCode, joinPath, openVolume } from '../../src/index.ts';
import { isWithin } from '../../src/paths.ts';
import { DAY, HOUR } from '../../src/time.ts';
import { MemoryJournal, MemoryLocalState, testPlatform } from '../support/index.ts';
import type { Random } from '../support/random.ts';
import { bytesOf, sha256, treeOf } from '../support/volumes.ts';
import type { Ledger } from './ledger.ts';
import { Connection, type Host } from './unruly-store.ts';

const NAMES = ['a', 'b', 'c.txt', 'd'];
const REFUSALS = ['ENOENT', 'EEXIST', 'ENOTDIR', 'EISDIR', 'ENOTEMPTY', 'EINVAL', 'EPERM', 'EBUSY'] as const;

export interface World {
  random: Random;
  host: Host;
  ledger: Ledger;
  recoveryKey: string;
  pause(): Promise<void>;
  log(line: string): void;
}

export function platformOf(
  { random, host, pause }: Pick<World, 'random' | 'host' | 'pause'>,
  clockError = 0,
): Platform {
  return {
    ...testPlatform,

    randomBytes: (length) => random.bytes(length),
    now: () => host.time + clockError,
    async sleep(ms) {
      host.time += ms;
      await pause();
    },
  };
}

/** A machine with a journal and a wrong clock, whose process does one random thing after another. */
export class Device {
  readonly name: string;
  readonly #world: World;
  readonly #platform: Platform;
  readonly #local = new MemoryLocalState();
  #journals: MemoryJournal[] = [];
  #line: Connection | undefined;
  #volume: Volume | undefined;
  #held: { handle: FileHandle; content: string } | undefined;
  #unacknowledged: string[] = [];
  #offlineUntil = 0;

  constructor(world: World, name: string) {
    this.#world = world;
    this.name = name;
    this.#platform = platformOf(world, world.random.pick([0, 3 * HOUR, -400 * DAY, 400 * DAY]));
  }

  /** Starts the process if need be, and publishes what earlier ones left. */
  async start(): Promise<Volume> {
    const { host, pause, recoveryKey, log } = this.#world;
    if (this.#line?.isDead) this.#crash();
    this.#line ??= new Connection(host, pause);
    this.#line.isOffline = host.isFaulty && host.time < this.#offlineUntil;
    if (!this.#volume) {
      const journal = new MemoryJournal();
      const onWarning = (message: string) => log(`${this.name} warns: ${message}`);
      const options = { platform: this.#platform, local: this.#local, journal, onWarning };
      this.#volume = await openVolume(this.#line, { password: recoveryKey }, options);
      this.#journals.push(journal);
    }
    for (; this.#journals.length > 1; this.#journals.shift()) await this.#volume.recover(this.#journals[0]);
    return this.#volume;
  }

  async publish(): Promise<Volume> {
    if (this.#line && !this.#line.isDead) this.#line.writesLeft = Infinity;
    const volume = await this.start();
    await this.#release();
    await this.#acknowledge(volume.commit());
    await volume.refresh();
    return volume;
  }

  /** What was not saved is gone. The dead process may still write to its own copy of the journal. */
  #crash(): void {
    if (this.#line) this.#line.writesLeft = 0;
    this.#journals = this.#journals.map((journal) => journal.copy());
    this.#line = this.#volume = this.#held = undefined;
    this.#unacknowledged = [];
  }

  async step(action: (volume: Volume) => Promise<unknown>): Promise<void> {
    try {
      await action(await this.start());
    } catch (error) {
      this.#world.log(`${this.name} fails: ${error}`);
      // A listing that lags or skips can hide an image for a while. Whether it was lost shows at the end.
      if (!hasCode(error, 'unreachable', 'damaged', ...REFUSALS)) throw error;
    }
  }

  #path(): string {
    const { random } = this.#world;
    return Array.from({ length: 1 + random.below(3) }).reduce<string>(
      (path) => joinPath(path, random.pick(NAMES)),
      '/',
    );
  }

  #fresh(): Uint8Array {
    const { random } = this.#world;
    return random.bytes(random.pick([16, 700, 700, 5000]));
  }

  async #acknowledge(durable: Promise<unknown>): Promise<void> {
    const written = [...this.#unacknowledged];
    await durable;
    if (!this.#line?.isDead) this.#world.ledger.acknowledge(written);
  }

  async act(volume: Volume): Promise<void> {
    const { random, host, ledger, log } = this.#world;
    const tree = await treeOf(volume);
    const paths = [...tree.keys()];
    const files = paths.filter((path) => tree.get(path) !== 'folder');
    const [existing, file] = [random.pick(paths) ?? '/a', random.pick(files) ?? '/a'];
    const target = random.chance(0.3) ? existing : this.#path();
    const below = (top: string) =>
      files.filter((path) => isWithin(path, top)).map((path) => tree.get(path) ?? '');
    const write = async (content: Uint8Array) => {
      await volume.mkdir(target.replace(/\/[^/]*$/, '') || '/', { parents: true });
      await volume.writeFile(target, content);
      ledger.giveUp(below(target));
      this.#unacknowledged.push(sha256(content));
    };
    const actions: Record<string, [weight: number, act: () => Promise<unknown>]> = {
      write: [14, () => write(this.#fresh())],
      copy: [2, async () => write(await bytesOf(volume, file))],
      hold: [3, () => this.#hold(volume, file)],
      edit: [5, () => this.#edit()],
      rename: [
        6,
        () => volume.rename(existing, target).then(() => existing === target || ledger.giveUp(below(target))),
      ],
      link: [4, () => volume.link(file, this.#path())],
      remove: [
        4,
        () => volume.remove(existing, { recursive: true }).then(() => ledger.giveUp(below(existing))),
      ],
      sync: [6, () => this.#acknowledge(volume.sync())],
      commit: [18, () => this.#acknowledge(volume.commit())],
      refresh: [8, () => volume.refresh()],
      snapshot: [2, () => this.#snapshot(volume)],
      share: [2, () => this.#share(volume, existing)],
      revoke: [1, () => this.#revoke(volume)],
      crash: [2, async () => this.#crash()],
      doom: [2, async () => this.#line && Object.assign(this.#line, { writesLeft: 1 + random.below(4) })],
      offline: [1, async () => (this.#offlineUntil = host.time + random.pick([HOUR, 2 * DAY]))],
    };
    const choices = Object.entries(actions).flatMap(([name, [weight]]) => Array<string>(weight).fill(name));
    const choice = random.pick(choices);
    log(`${this.name} ${choice} existing=${existing} file=${file} target=${target}`);
    await actions[choice][1]();
    // Writes to a file whose last name its own process has removed are nobody's to keep.
    if (this.#held?.handle.stat().links === 0) await this.#release();
  }

  async #release(): Promise<void> {
    const held = this.#held;
    this.#held = undefined;
    await held?.handle.close();
  }

  async #hold(volume: Volume, path: string): Promise<void> {
    await this.#release();
    const content = sha256(await bytesOf(volume, path));
    this.#held = { handle: await volume.open(path), content };
  }

  /** Writes through a handle that may have been opened before other writers changed the file. */
  async #edit(): Promise<void> {
    const held = this.#held;
    if (!held) return;
    const content = this.#fresh();
    await held.handle.truncate(0);
    this.#world.ledger.giveUp([held.content]);
    await held.handle.write(0, content);
    held.content = sha256(content);
    this.#unacknowledged.push(held.content);
  }

  async #snapshot(volume: Volume): Promise<void> {
    const tree = await settledTree(volume);
    const name = `${this.name}-${this.#world.random.below(1e9)}`;
    await this.#acknowledge(volume.history?.createSnapshot(name) ?? Promise.reject());
    this.#world.ledger.snapshots.set(name, tree);
  }

  async #share(volume: Volume, path: string): Promise<void> {
    const tree = await settledTree(volume);
    if (tree.get(path) !== 'folder') return;
    const follow = this.#world.random.chance(0.5);
    const share = await volume.shares?.create(path, { follow });
    if (share)
      this.#world.ledger.shares.set(share.id, { ...share, tree: follow ? undefined : subtree(tree, path) });
  }

  async #revoke(volume: Volume): Promise<void> {
    const { ledger } = this.#world;
    const [share] = (await volume.shares?.list()) ?? [];
    if (!share) return;
    ledger.ending.add(share.id);
    await volume.shares?.revoke(share.id);
    ledger.revoked.set(share.id, share.token);
  }
}

/** A write to a file that another device has replaced gets its own name only when the tree is written. */
async function settledTree(volume: Volume): Promise<Map<string, string>> {
  await volume.status();
  return treeOf(volume);
}

export function subtree(tree: Map<string, string>, top: string): Map<string, string> {
  return new Map(
    [...tree].flatMap(([path, content]) =>
      path.startsWith(`${top}/`) ? [[path.slice(top.length), content]] : [],
    ),
  );
}
