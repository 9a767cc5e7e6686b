import { existsSync } from 'node:fs';
import { mkdtemp, rename, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FfsError } from '@ffs/core';
import { cacheDirectory, makePrivateDirectory } from '@ffs/machine';
import { cannotMount } from '../advice.ts';
import type { Addon } from './addon.ts';
import { buildName, compile } from './compile.ts';

const load: (path: string) => Addon = createRequire(import.meta.url);

/**
 * Loads the binding that the package brought in `directory`, or else compiles it from the sources there, once.
 * With `keep` false a new build is deleted as soon as it is loaded, and is made in memory where the system offers that.
 */
export async function loadAddon(directory: string, keep: boolean): Promise<Addon> {
  if (!existsSync(directory)) {
    throw cannotMount(
      'this copy of FFS was built without fuse-native',
      'Install it with its optional dependencies.',
    );
  }
  const name = await buildName(directory, process.arch);
  const cached = join(cacheDirectory(), name);
  for (const built of [join(directory, name), cached]) {
    try {
      return load(built);
    } catch {
      // It is not there, or was built for a Node or a macFUSE that is gone.
    }
  }
  const inMemory = process.platform === 'linux' ? ['/dev/shm'] : [];
  let failure: unknown;
  for (const place of [...(keep ? [cacheDirectory()] : []), ...inMemory, tmpdir()]) {
    try {
      return await buildIn(place, directory, place === cacheDirectory() ? cached : undefined);
    } catch (error) {
      if (error instanceof FfsError) throw error;
      // The place is read-only, or does not let programs run.
      failure = error;
    }
  }
  throw cannotMount(
    `the FUSE binding does not load (${failure instanceof Error ? failure.message : failure})`,
    'Set TMPDIR to a folder from which programs may run.',
  );
}

async function buildIn(place: string, sourceDirectory: string, keepAs: string | undefined): Promise<Addon> {
  if (keepAs) await makePrivateDirectory(place);
  const scratch = await mkdtemp(join(place, 'ffs-build-'));
  try {
    const output = join(scratch, 'fuse.node');
    await compile(sourceDirectory, output);
    const addon = load(output);
    if (keepAs) await rename(output, keepAs);
    return addon;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
