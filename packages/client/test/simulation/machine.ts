import { type FileHandle, hasCode, type Volume } from '@ffs/core';
import { MemoryJournal, MemoryLocalState } from '@ffs/core/testing';
import { type Device, type Journals, openSession, type Session } from '../../src/index.ts';
import type { Write } from './ledger.ts';
import { Line } from './line.ts';
import type { World } from './world.ts';

const REFUSALS = ['ENOENT', 'EEXIST', 'ENOTDIR', 'EISDIR', 'ENOTEMPTY', 'EINVAL', 'EPERM', 'EBUSY'] as const;
/** A listing that lags or skips can hide any image for a while. Whether it was lost shows at the end. */
const SETBACKS = [
  'unreachable',
  'restricted',
  'damaged',
  'image-missing',
  'no-volume',
  'rolled-back',
  'EROFS',
] as const;

/** A running program with an open session. All of it is lost in a crash. */
export interface Process {
  session: Session;
  volume: Volume;
  /** The password or recovery key that opened it. */
  secret: string;
  /** The writes that no commit has acknowledged. */
  unstored: Write[];
  held?: { handle: FileHandle; size: number };
}

interface LeftJournal {
  journal: MemoryJournal;
  volumeId: string;
}

/** A machine with its marks, its journals and its own clock, which runs one process at a time. */
export class Machine {
  readonly name: string;
  readonly world: World;
  readonly clockError: number;
  /** A mount has a journal. A command has none. */
  readonly hasJournal: boolean;
  /** Whether it keeps to the one member that it opens. */
  isLone = false;
  offlineUntil = 0;
  line: Line;
  process: Process | undefined;
  readonly #local = new MemoryLocalState();
  #journal: LeftJournal | undefined;
  #left: LeftJournal[] = [];

  constructor(world: World, name: string, clockError: number) {
    this.world = world;
    this.name = name;
    this.clockError = clockError;
    this.hasJournal = world.random.chance(0.7);
    this.line = new Line(world, 'listed', clockError);
  }

  get hasLeftJournals(): boolean {
    return this.#left.length > 0;
  }

  log(line: string): void {
    this.world.log(`${this.name} ${line}`);
  }

  get device(): Device {
    const { line } = this;
    const leftOf = (id: string) => this.#left.filter(({ volumeId }) => volumeId === id);
    const journals: Journals = {
      pending: async (id) => ({ abandonedJournals: leftOf(id).length, mounts: [] }),
      publish: async (volume) => {
        for (const left of [...(volume.formerIds ?? []), volume.id].flatMap(leftOf)) {
          await volume.recover(left.journal);
          this.#left = this.#left.filter((other) => other !== left);
          this.world.count('journal published');
        }
      },
    };
    return { ...line.device, localState: () => this.#local, journals };
  }

  get options() {
    return {
      joinPool: () => !this.isLone,
      onWarning: (message: string) => this.log(`is warned: ${message}`),
    };
  }

  #anySecret(): string {
    const { owner, random } = this.world;
    return random.pick([
      ...owner.passwords,
      owner.recoveryKey,
      ...(owner.rekey ? [owner.rekey.password] : []),
    ]);
  }

  /** Starts a process unless one is running. */
  async start(secret?: string): Promise<Process> {
    const { world } = this;
    if (this.line.isDead) this.crash();
    this.line.isOffline = world.isFaulty && world.now < this.offlineUntil;
    if (this.process) return this.process;
    const password = secret ?? this.#anySecret();
    const address = world.random.pick(world.owner.members);
    this.log(`opens ${address} with ${password.slice(0, 12)}`);
    const prepare = async ({ id }: { id: string }) => {
      this.#journal = this.hasJournal ? { journal: new MemoryJournal(), volumeId: id } : undefined;
      return { journal: this.#journal?.journal };
    };
    try {
      const store = await this.line.open(address);
      const session = await openSession(this.device, store, { password }, { ...this.options, prepare });
      this.process = { session, volume: session.volume, secret: password, unstored: [] };
      return this.process;
    } catch (error) {
      this.crash();
      throw error;
    }
  }

  /** What was not saved is gone. The dead process may still write to its own copy of each journal. */
  crash(): void {
    const left = this.#journal?.journal.record ? [...this.#left, this.#journal] : this.#left;
    this.#left = left.map(({ journal, volumeId }) => ({ journal: journal.copy(), volumeId }));
    const { beforeCall } = this.line;
    Object.assign(this.line, { writesLeft: 0, beforeCall: undefined });
    this.line = Object.assign(new Line(this.world, 'listed', this.clockError), { beforeCall });
    this.process = this.#journal = undefined;
  }

  /** Runs an action, which may fail in any way that a user is told of. Gives whether it succeeded. */
  async attempt(action: (process: Process) => Promise<unknown>): Promise<boolean> {
    try {
      await action(await this.start());
      return true;
    } catch (error) {
      this.log(`fails: ${error}`);
      if (!hasCode(error, ...SETBACKS, ...REFUSALS)) throw error;
      if (/took over a day cannot be confirmed/.test(String(error))) this.world.owner.hasLateCommit = true;
      // Its user opens the volume again, as the message says.
      if (hasCode(error, 'no-volume')) this.crash();
      return false;
    }
  }

  /** Runs a call that makes every write so far durable, and notes that in the ledger if it succeeds. */
  async acknowledge(process: Process, kind: 'sync' | 'commit', call: () => Promise<unknown>): Promise<void> {
    const { line, world } = this;
    const writes = [...process.unstored];
    const inTree = writes.filter(({ removedAt }) => removedAt === undefined);
    await call();
    if (line.isDead) return;
    for (const write of writes) write.acknowledgedAt ??= world.now;
    if (kind === 'sync') return;
    for (const write of writes)
      Object.assign(write, { storedAt: world.now, isVersioned: inTree.includes(write) });
    process.unstored = process.unstored.filter((write) => !writes.includes(write));
  }

  async commit(process: Process): Promise<void> {
    const { world } = this;
    const message = world.newName('commit');
    const span = { from: world.now, to: Infinity };
    if (this.clockError === 0 || !world.has('folder')) world.ledger.commitTimes.set(message, span);
    const commit = () => process.volume.commit({ message }).finally(() => (span.to = world.now));
    await this.acknowledge(process, 'commit', commit);
    this.log(`has stored ${message}`);
  }
}
