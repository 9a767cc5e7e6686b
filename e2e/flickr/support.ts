import { createVolume, openVolume, type Redundancy, type Store, type Volume } from '@ffs/core';
import { MemoryLocalState, testPlatform } from '@ffs/core/testing';
import { type Simulator, type SimulatorOptions, type Stats, startSimulator } from '@ffs/flickr-sim';
import { openStore } from '@ffs/stores';
import { onTestFinished } from 'vitest';
import { type Machine, PASSWORD, Sandbox } from '../support/index.ts';

export const STORE = 'flickr:';
export const NO_REDUNDANCY = { data: 1, parity: 0 };

export interface Scene {
  sim: Simulator;
  box: Sandbox;
  /** A new machine that is signed in, and knows the recovery key once there is a volume. */
  machine(env?: NodeJS.ProcessEnv): Machine;
  /** Makes the volume in this process, which spares a key derivation. Commands open it by its recovery key. */
  create(redundancy?: Redundancy): Promise<Volume>;
  /** Opens the volume by its password in this process, as a machine with no local state. */
  open(env?: NodeJS.ProcessEnv): Promise<Volume>;
  /** The counters for what `work` does. */
  count(work: () => Promise<unknown>): Promise<Stats>;
}

/** A simulator and a sandbox that end with the test. */
export async function scene(options?: SimulatorOptions): Promise<Scene> {
  const sim = await startSimulator(options);
  const box = new Sandbox();
  const volumes: Volume[] = [];
  const signedIn = { ...sim.env, FFS_RETRY_SECONDS: '0.5' };
  let recoveryKey = '';
  onTestFinished(async () => {
    for (const volume of volumes) await volume.close();
    await box.remove();
    await sim.close();
  });

  async function kept(opening: (store: Store) => Promise<Volume>, env = {}): Promise<Volume> {
    const volume = await opening(await openStore(STORE, { env: { ...signedIn, ...env } }));
    volumes.push(volume);
    recoveryKey = volume.keys?.recoveryKey() ?? '';
    return volume;
  }
  const fresh = () => ({ platform: testPlatform, local: new MemoryLocalState() });

  return {
    sim,
    box,
    machine: (env) => box.machine({ ...signedIn, FFS_PASSWORD: recoveryKey, ...env }),
    create: (redundancy = NO_REDUNDANCY) =>
      kept((store) => createVolume(store, PASSWORD, { ...fresh(), settings: { redundancy } })),
    open: (env) => kept((store) => openVolume(store, { password: PASSWORD }, fresh()), env),
    async count(work) {
      sim.resetStats();
      await work();
      return sim.stats();
    },
  };
}

export async function contentOf(volume: Volume, path: string): Promise<Buffer> {
  const pieces = [];
  for await (const piece of volume.read(path)) pieces.push(Buffer.from(piece));
  return Buffer.concat(pieces);
}

export async function namesIn(volume: Volume, path: string): Promise<string[]> {
  const names = [];
  for await (const { name } of volume.list(path)) names.push(name);
  return names;
}
