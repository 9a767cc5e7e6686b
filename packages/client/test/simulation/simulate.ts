import assert from 'node:assert/strict';
import { createVolume, openVolume } from '@ffs/core';
import { MemoryStore, testPlatform } from '@ffs/core/testing';
import { Story } from './story.ts';
import { type Options, World } from './world.ts';

let loading: Promise<unknown> | undefined;

/** The core loads some modules on first use. In a story, that would make the order of steps depend on the disk. */
async function loadModules(): Promise<void> {
  const [store, options] = [new MemoryStore(), { platform: testPlatform }];
  await (await createVolume(store, 'password', options)).shares?.create('/');
  await store.put('holiday', new Uint8Array(0));
  await assert.rejects(openVolume(store, { password: 'another' }, options));
}

/** Runs the story of one seed, and throws if the oracle objects. Gives how often each thing happened in it. */
export async function simulate(seed: number, options: Options = {}): Promise<Record<string, number>> {
  loading ??= loadModules();
  await loading;
  const world = new World(seed, options);
  await world.scheduler.run(Story.tell(world));
  return world.counts;
}
