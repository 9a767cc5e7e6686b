import assert from 'node:assert/strict';
import { hasCode } from '@ffs/core';
import { formatPool } from '@ffs/stores/portable';
import { makeVolume } from '../../src/index.ts';
import { type Actions, actAtRandom } from './actions.ts';
import { copy, FILE_ACTIONS, put, release, remove } from './file-actions.ts';
import { LAG_MS } from './host.ts';
import type { Write } from './ledger.ts';
import { Line } from './line.ts';
import { Machine, type Process } from './machine.ts';
import {
  type Backup,
  backUp,
  bringBack,
  bringBackFromFormerMembers,
  damageAnImage,
  rollBack,
} from './mishaps.ts';
import { Audit, openAnew, requireAfterRollback, requireRevocations, without } from './oracle.ts';
import { partsOf, rekey, SECRET_ACTIONS } from './secret-actions.ts';
import { Sleeper } from './sleeper.ts';
import { DAY, HOUR, MINUTE, SECOND } from './time.ts';
import { bytesOf, type Tree, treeOf } from './trees.ts';
import {
  COLLECTOR_ACTIONS,
  changePool,
  collect,
  GRACE_MS,
  repair,
  UPKEEP_ACTIONS,
} from './upkeep-actions.ts';
import type { World } from './world.ts';

const WRITER_ACTIONS: Actions = { ...FILE_ACTIONS, ...SECRET_ACTIONS, ...UPKEEP_ACTIONS };
const STEPS_PER_ROUND = 4;
const YEAR = 365 * DAY;

async function createVolume(world: World): Promise<void> {
  const { random, owner } = world;
  if (world.has('lone') || (world.has('pool') && random.chance(0.5))) owner.members.push('/b');
  const members = owner.members.map((address) => ({ address }));
  const line = new Line(world, 'present');
  const store = await line.open(members.length > 1 ? formatPool({ name: 'home', members }) : '/a');
  const redundancy = random.chance(0.25) ? { data: 2, parity: 1 } : { data: 1, parity: 0 };
  world.log(`--- ${world.events.join(' ')} ${JSON.stringify({ redundancy, retention: world.retention })}`);
  owner.passwords.add('password-0');
  await makeVolume(line.device, store, 'password-0', {
    format: 'native',
    formatVersion: world.has('format1') || world.has('upgrade') ? 1 : 2,
    settings: { redundancy, retention: world.retention },
    onCreated(volume) {
      owner.recoveryKey = partsOf(volume).keys.recoveryKey();
    },
  });
}

function newMachines(world: World, names: string[]): Machine[] {
  const { random } = world;
  // A folder has no clock to go by, so there the promise is about one wrong clock.
  const wrong = world.has('folder') ? [random.pick(names)] : names.filter(() => random.chance(0.5));
  const errors = world.has('clocks') ? [YEAR, -YEAR] : [0, world.has('folder') ? 0 : 3 * HOUR];
  const machines = names.map(
    (name) => new Machine(world, name, wrong.includes(name) ? random.pick(errors) : 0),
  );
  random.pick(machines).isLone = world.has('lone');
  for (const { name, clockError, isLone, hasJournal } of machines)
    world.log(`--- ${name}: ${JSON.stringify({ daysOff: clockError / DAY, isLone, hasJournal })}`);
  return machines;
}

/** Rounds in which writers and collectors act at once, with time and mishaps between them, and then the oracle. */
export class Story {
  readonly #world: World;
  readonly #machines: Machine[];
  readonly #writers: Machine[];
  #sleeper: Sleeper | undefined;
  #backup: Backup | undefined;
  #membersAtBackup: string[] = [];

  private constructor(world: World) {
    const writers = ['one', 'two', 'three'].slice(0, 2 + world.random.below(2));
    const collectors = world.has('collectors') ? ['gc-one', 'gc-two'] : ['gc-one'];
    this.#world = world;
    this.#machines = newMachines(world, [...writers, ...collectors]);
    this.#writers = this.#machines.slice(0, writers.length);
  }

  static async tell(world: World): Promise<void> {
    await createVolume(world);
    const story = new Story(world);
    await story.#round();
    do {
      await story.#interlude();
      await story.#round();
    } while (world.random.chance(0.3));
    await story.#ending();
  }

  get #awake(): Machine[] {
    return this.#machines.filter((machine) => machine !== this.#sleeper?.machine || !this.#sleeper.isAsleep);
  }

  async #round(): Promise<void> {
    const world = this.#world;
    const { random, scheduler } = world;
    world.isFaulty = true;
    if (!this.#sleeper && random.chance(0.6)) this.#sleeper = Sleeper.among(this.#machines, this.#writers);
    const work = async (machine: Machine) => {
      const isWriter = this.#writers.includes(machine);
      for (let step = 0; step < (isWriter ? STEPS_PER_ROUND : 1); step++) {
        for (let turns = random.below(isWriter ? 3 : 40); turns >= 0; turns--) await scheduler.pause();
        scheduler.pass(random.pick([SECOND, SECOND, MINUTE, 12 * MINUTE]));
        await actAtRandom(machine, isWriter ? WRITER_ACTIONS : COLLECTOR_ACTIONS);
      }
      if (isWriter && machine === this.#sleeper?.machine)
        await machine.attempt((process) => copy(machine, process));
    };
    const sleeper = this.#sleeper;
    await Promise.all(
      this.#awake.map((machine) =>
        machine === sleeper?.machine ? sleeper.dozeOff(work(machine)) : work(machine),
      ),
    );
    if (!sleeper?.isAsleep) this.#sleeper = undefined;
  }

  #pass(ms: number): void {
    this.#world.log(`--- ${(ms / HOUR).toFixed(1)} hours pass`);
    this.#world.scheduler.pass(ms);
  }

  async #interlude(): Promise<void> {
    const world = this.#world;
    const { random } = world;
    const isLong = random.chance(this.#sleeper ? 0.8 : 0.3);
    if (isLong) await this.#longAbsence();
    else this.#pass(random.pick([MINUTE, HOUR, 30 * HOUR]));
    if (random.chance(0.6)) await this.#wake();
    if (!this.#sleeper) await this.#mishaps();
  }

  async #mishaps(): Promise<void> {
    const world = this.#world;
    const { random } = world;
    if (world.has('damage') && !world.counts['image damaged'] && random.chance(0.7)) {
      await this.#settle();
      await damageAnImage(world);
    }
    if (this.#backup && world.has('rollback') && random.chance(0.7)) await this.#rollback(this.#backup);
    else if (this.#backup && world.has('return')) await this.#return(this.#backup);
    if (this.#backup || !(world.has('rollback') || world.has('return'))) return;
    this.#backup = backUp(world);
    this.#membersAtBackup = [...world.owner.members];
  }

  /** All but the sleeper store what they have. Then what is dead is marked, and dropped a grace period later. */
  async #longAbsence(): Promise<void> {
    const world = this.#world;
    await this.#settle();
    const writer = this.#awake.find((machine) => this.#writers.includes(machine));
    if (this.#sleeper && writer)
      await writer.attempt((process) => FILE_ACTIONS['remove and commit'].run(writer, process));
    // In a folder, only one device's clock can measure the grace period.
    const lone = this.#awake.find(({ isLone }) => isLone);
    const collector = lone && world.random.chance(0.6) ? lone : world.random.pick(this.#awake);
    if (collector === lone) await lone.attempt((process) => repair(lone, process));
    await this.#collect(collector);
    // Those that are awake go on polling.
    for (const machine of this.#awake.filter(({ process }) => process))
      await machine.attempt(({ volume }) => volume.refresh());
    this.#sleeper?.oversleep();
    this.#pass(world.has('history') ? world.random.pick([GRACE_MS + HOUR, 400 * DAY]) : GRACE_MS + HOUR);
    if (this.#sleeper || collector === lone) await this.#collect(collector);
  }

  async #wake(): Promise<void> {
    const sleeper = this.#sleeper;
    this.#sleeper = undefined;
    await sleeper?.wake();
  }

  /** What comes back must not hide that it had been deleted too early, so the oracle looks first. */
  async #return(backup: Backup): Promise<void> {
    const world = this.#world;
    await this.#settle();
    await (await Audit.of(world)).requireWrites(({ acknowledgedAt }) => acknowledgedAt !== undefined);
    world.log('--- old images return');
    bringBack(world, backup);
    this.#pass(HOUR);
  }

  /** Every writer has seen the newer state. What one stores after the rollback must be there to read. */
  async #rollback(backup: Backup): Promise<void> {
    const world = this.#world;
    await this.#settle();
    for (const machine of this.#writers) await this.#insist(machine, ({ volume }) => volume.refresh());
    world.log('--- the stores are rolled back');
    const undone = rollBack(world, backup);
    this.#pass(HOUR);
    // A store that joined after the backup is left with no note, and passes for a whole volume.
    const hasJoiner = world.owner.members.some((address) => !this.#membersAtBackup.includes(address));
    const stored: Write[] = [];
    for (const machine of this.#writers) {
      // The pauses of another's commit would make a member seem silent, and then no rollback can be told.
      for (let turns = 0; turns < 400; turns++) await world.scheduler.pause();
      const since = world.now;
      if (world.random.chance(0.3)) machine.crash();
      await machine.attempt((process) => FILE_ACTIONS['write and commit'].run(machine, process));
      // One member cannot tell an image that is gone from one on another, so its write is owed only at the end.
      if (!machine.isLone && !hasJoiner)
        stored.push(...world.ledger.writes.filter(({ storedAt = 0 }) => storedAt > since));
    }
    await requireAfterRollback(world, stored);
    world.log('--- the newer images are brought back');
    bringBackFromFormerMembers(world, backup);
    bringBack(world, undone);
    this.#pass(HOUR);
  }

  /** With no faults, an action must succeed: at once, or in a new process if the volume has changed under the old. */
  async #insist(
    machine: Machine,
    action: (process: Process) => Promise<unknown>,
    secret?: string,
  ): Promise<void> {
    const world = this.#world;
    world.scheduler.pass(LAG_MS);
    if (!machine.line.isDead) machine.line.writesLeft = Infinity;
    if (machine.process && !machine.line.isDead && (await machine.attempt(action))) return;
    world.scheduler.pass(LAG_MS);
    machine.crash();
    machine.isLone = false;
    await action(await machine.start(secret ?? world.owner.recoveryKey));
  }

  /** The hosts stop misbehaving, the owner finishes what was interrupted, and each device stores what it has. */
  async #settle(): Promise<void> {
    const world = this.#world;
    const { owner } = world;
    world.isFaulty = false;
    world.log('--- settling');
    if (owner.busyUntil === Infinity) await this.#wake();
    const helper = this.#awake.find(({ isLone }) => !isLone) ?? this.#awake[0];
    // Of a rekey and a change of the pool, the one that began first holds off the other.
    await this.#finishRekey(helper).catch((error) => {
      if (!owner.poolChange || !hasCode(error, 'EBUSY')) throw error;
    });
    if (owner.poolChange) await this.#insist(helper, (process) => changePool(helper, process));
    await this.#finishRekey(helper);
    if (owner.isOldVolumeKept) await this.#deleteOldVolume(helper);
    for (const machine of this.#awake) {
      if (machine.hasLeftJournals || machine.line.isDead) machine.crash();
      if (!machine.process && !machine.hasLeftJournals) continue;
      await this.#insist(machine, async (process) => {
        await release(process);
        await machine.commit(process);
        await process.volume.refresh();
      });
      assert(!machine.hasLeftJournals, `A journal cannot be published: ${machine.name}`);
    }
    if (owner.hasLateCommit) await this.#insist(helper, (process) => repair(helper, process));
    owner.hasLateCommit = false;
    world.scheduler.pass(LAG_MS);
  }

  /** As the manual says: with the old secret, or with the new password once that opens the copy. */
  async #finishRekey(machine: Machine): Promise<void> {
    const world = this.#world;
    const password = world.owner.rekey?.password;
    if (!password) return;
    world.scheduler.pass(2 * LAG_MS);
    machine.crash();
    machine.isLone = false;
    const process = await machine.start(password).catch(() => machine.start(world.owner.recoveryKey));
    await rekey(machine, process);
  }

  async #deleteOldVolume(machine: Machine): Promise<void> {
    const world = this.#world;
    world.scheduler.pass(LAG_MS);
    machine.crash();
    machine.isLone = false;
    const process = await machine.start(world.owner.recoveryKey);
    if ((await process.volume.status()).next === 'collect') {
      await collect(machine, process);
      const isKept = (await process.volume.status()).next === 'collect';
      assert(!isKept || world.ledger.endangered.size > 0, 'A collection has left the old volume of a rekey.');
      world.count('old volume deleted later');
    }
    world.owner.isOldVolumeKept = false;
  }

  async #collect(machine: Machine): Promise<void> {
    machine.log('collects');
    // A lone member must refuse, and damage may make any device do so.
    const mayRefuse = machine.isLone || this.#world.ledger.endangered.size > 0;
    const action = (process: Process) => collect(machine, process);
    await (mayRefuse ? machine.attempt(action) : this.#insist(machine, action));
  }

  async #ending(): Promise<void> {
    const world = this.#world;
    const { random, ledger, retention } = world;
    await this.#wake();
    await this.#mishaps();
    await this.#settle();
    for (const machine of this.#machines.filter(({ isLone }) => isLone)) {
      machine.isLone = false;
      machine.crash();
    }
    const last = random.pick(this.#writers);
    this.#pass(HOUR);
    await this.#insist(last, async (process) => {
      if (retention.hours > 0) await remove(last, process).catch((error) => last.log(`fails: ${error}`));
      await put(last, process, { tree: new Map(), target: `/${world.newName('last')}` }, ledger.newContent());
      await last.commit(process);
    });
    if (retention.hours > 0) this.#pass(random.pick([HOUR, 20 * HOUR, 20 * DAY]));
    await this.#collect(random.pick(this.#machines));
    await this.#judge();
  }

  async #judge(): Promise<void> {
    const world = this.#world;
    world.log('--- the oracle');
    const audit = await Audit.of(world);
    const { tree, unreadable } = await audit.requireWrites(
      ({ acknowledgedAt }) => acknowledgedAt !== undefined,
    );
    audit.requireCleanCheck();
    await audit.requireHistory();
    await audit.requireDates();
    await audit.requireSnapshots();
    await audit.requireShares(tree);
    await audit.requirePasswords();
    await requireRevocations(world);
    for (const machine of this.#writers) {
      await this.#insist(machine, async ({ volume }) => {
        await volume.refresh();
        assert.deepEqual(
          // A device may still have a lost folder in its cache.
          without(await treeOf(volume, () => {}), unreadable),
          tree,
          `The devices have not converged: ${machine.name}`,
        );
      });
    }
    await this.#storeAgain(new Map([...tree].filter(([path]) => unreadable.includes(path))));
  }

  /** Whoever still has the bytes of a lost file can store it again. Damage is found only if the write verifies. */
  async #storeAgain(lost: Tree): Promise<void> {
    const world = this.#world;
    const files = [...lost].flatMap(([path, size]) => {
      const content = size !== 'folder' && world.ledger.contents.get(size);
      return content ? [{ path, bytes: content.bytes }] : [];
    });
    if (files.length === 0) return;
    const [machine] = this.#writers;
    machine.crash();
    await this.#insist(machine, async ({ volume }) => {
      const verify = 'image damaged' in world.counts;
      // As a put does, it leaves a file alone that seems to be unchanged and whole.
      for (const { path, bytes } of files)
        if (verify || !(await volume.isIntact?.(path))) await volume.writeFile(path, bytes, { verify });
      await volume.commit();
    });
    const volume = await openAnew(world, { password: world.owner.recoveryKey });
    for (const { path, bytes } of files) {
      const read = await bytesOf(volume, path).catch(() => undefined);
      assert(read?.equals(bytes), `A lost file was stored again, and still cannot be read: ${path}`);
    }
    world.count('lost file stored again');
  }
}
