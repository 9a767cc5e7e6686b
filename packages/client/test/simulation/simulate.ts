import assert from 'node:assert/strict';
import { createVolume, openVolume } from '@ffs/core';
import { MemoryStore, Random, testPlatform } from '@ffs/core/testing';
import { Story } from './story.ts';
import { type Options, World } from './world.ts';

let loading: Promise<unknown> | undefined;

/** The core loads some modules on first use. In a story, that would make the order of steps depend on the disk. */
async function loadModules(): Promise<void> {
  const [store, options] = [new MemoryStore(), { platform: testPlatform }];
  await (await createVolume(store, 'password', options)).shares?.create('/');
  await Promise.all([
    import('../../../core/src/rekey/old-volume.ts'),
    import('../../../core/src/rekey/rekey.ts'),
    import('../../../core/src/upkeep/jobs.ts'),
    import('../../src/pool/stranded.ts'),
    import('../../../core/src/volume/create.ts'),
    import('../../../core/src/volume/kept-listing.ts'),
    import('../../../core/src/volume/share-volume.ts'),
  ]);
  await store.put('holiday', new Uint8Array(0));
  await assert.rejects(openVolume(store, { password: 'another' }, options));
}

/** Runs the story of one seed, and throws if the oracle objects. Gives how often each thing happened in it. */
export async function simulate(seed: number, options: Options = {}): Promise<Record<string, number>> {
  loading ??= loadModules();
  await loading;
  const world = new World(seed, options);
  // A pool breaks ties between its members by the runtime's own chance.
  const [{ random }, ties] = [Math, new Random(`ties ${seed}`)];
  Math.random = () => ties.below(2 ** 30) / 2 ** 30;
  try {
    await world.scheduler.run(Story.tell(world));
  } finally {
    Math.random = random;
  }
  return world.counts;
}
