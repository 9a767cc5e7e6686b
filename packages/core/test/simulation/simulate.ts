import assert from 'node:assert/strict';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Keyring } from '../../src/images/keyring.ts';
import { createVolume, hasCode, openVolume, type Volume } from '../../src/index.ts';
import { signerOf } from '../../src/shares/share-image.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../src/time.ts';
import { Random } from '../support/random.ts';
import { treeOf } from '../support/volumes.ts';
import { Device, platformOf, subtree, type World } from './device.ts';
import { Ledger } from './ledger.ts';
import { Connection, Host, LAG_MS } from './unruly-store.ts';

const ROUNDS = 4;
const STEPS_PER_ROUND = 6;
/** Longer than any device stays away, and short enough that blocks are dropped while they write. */
const GRACE_MS = 6 * DAY;

/** Runs processes one store call at a time, in a seeded order. */
class Scheduler {
  readonly #random: Random;
  readonly #paused: (() => void)[] = [];

  constructor(random: Random) {
    this.#random = random;
  }

  readonly pause = () => new Promise<void>((resume) => this.#paused.push(resume));

  async run<T>(task: Promise<T>): Promise<T> {
    let isDone = false;
    const end = () => (isDone = true);
    task.then(end, end);
    for (let idle = 0; !isDone; ) {
      await nextTurn();
      const resume = this.#paused.splice(this.#random.below(this.#paused.length), 1).at(0);
      idle = resume ? 0 : idle + 1;
      assert(idle < 200_000, 'Every process waits for another.');
      resume?.();
    }
    return task;
  }
}

async function newWorld(random: Random, pause: World['pause'], log: World['log']): Promise<World> {
  const host = new Host(random);
  host.isFaulty = false;
  const settings = {
    redundancy: random.chance(0.25) ? { data: 2, parity: 1 } : { data: 1, parity: 0 },
    // Kept versions would hide a block that was dropped too early.
    retention: { hours: 0, days: 0, months: 0 },
  };
  const platform = platformOf({ random, host, pause });
  const volume = await createVolume(new Connection(host, pause), 'simulated', { platform, settings });
  host.isFaulty = true;
  return { random, host, pause, log, ledger: new Ledger(), recoveryKey: volume.keys?.recoveryKey() ?? '' };
}

/** Every device publishes what it has, on a host that has stopped misbehaving. */
async function settle({ host }: World, devices: Device[]): Promise<Volume[]> {
  host.isFaulty = false;
  const volumes: Volume[] = [];
  for (const device of devices) {
    host.time += LAG_MS;
    volumes.push(await device.publish());
  }
  host.time += LAG_MS;
  return volumes;
}

async function verify(world: World, volumes: Volume[]): Promise<void> {
  const { host, pause, ledger, recoveryKey } = world;
  const open = (secret: Parameters<typeof openVolume>[1]) =>
    openVolume(new Connection(host, pause), secret, { platform: platformOf(world) });
  const newcomer = await open({ password: recoveryKey });
  assert.equal(newcomer.behind, undefined);
  const tree = await treeOf(newcomer);
  for (const volume of volumes) {
    await volume.refresh();
    assert.deepEqual(await treeOf(volume), tree, 'The devices have not converged.');
  }
  const contents = new Set(tree.values());
  assert.deepEqual(
    ledger.owed.filter((token) => !contents.has(token)),
    [],
    'An acknowledged write is lost.',
  );
  for (const [name, held] of ledger.snapshots) {
    assert.deepEqual(
      await treeOf(await (newcomer.history?.at(name) ?? Promise.reject())),
      held,
      `Snapshot ${name} differs.`,
    );
  }
  for (const [id, { token, path, tree: frozen }] of ledger.shares) {
    if (ledger.ending.has(id)) continue;
    const shown = await treeOf(await open({ shareToken: token }));
    if (tree.get(path) === 'folder' || frozen)
      assert.deepEqual(shown, frozen ?? subtree(tree, path), `The share of ${path} differs.`);
  }
  for (const shareToken of ledger.revoked.values()) {
    await assert.rejects(
      open({ shareToken }),
      (error) => hasCode(error, 'no-volume'),
      'A revoked share opens.',
    );
  }
  const { ok, badImages, lostFiles, problems } = await newcomer.check();
  assert(ok, `The check fails: ${JSON.stringify({ badImages, lostFiles, problems })}`);
}

async function story(world: World): Promise<void> {
  const { random, host, pause } = world;
  const writers = ['one', 'two', 'three'].map((name) => new Device(world, name));
  const collector = new Device(world, 'collector');
  const collect = async (volume: Volume) =>
    world.log(`collected ${JSON.stringify(await volume.upkeep?.collect({ graceMs: GRACE_MS }))}`);
  const write = async (device: Device) => {
    for (let step = 0; step < STEPS_PER_ROUND; step++) {
      await pause();
      host.time += random.pick([SECOND, SECOND, MINUTE, 12 * MINUTE]);
      await device.step((volume) => device.act(volume));
    }
  };
  for (let round = 0; round < ROUNDS; round++) {
    await Promise.all([...writers.map(write), collector.step(collect)]);
    const gap = random.pick([MINUTE, HOUR, 30 * HOUR, GRACE_MS + HOUR]);
    // The design lets a device that stays away for the whole grace period lose the unchanged parts of its edits.
    if (gap > GRACE_MS) await settle(world, writers);
    world.log(`--- ${gap / HOUR} hours pass`);
    host.time += gap;
    host.isFaulty = true;
  }
  const volumes = await settle(world, writers);
  await collect(await collector.publish());
  await verify(world, volumes);
}

/** Three writers and a collector on a host that misbehaves. Throws unless they end on one tree that lacks nothing. */
export async function simulate(seed: number, log: (line: string) => void = () => {}): Promise<void> {
  // Loading the signer's module in mid-run would make the order of steps depend on the disk.
  await signerOf(new Keyring(new Uint8Array(32), ''), new Uint8Array(32));
  const random = new Random(seed);
  const scheduler = new Scheduler(random);
  await scheduler.run(newWorld(random, scheduler.pause, log).then(story));
}
