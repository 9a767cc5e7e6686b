import { rmSync } from 'node:fs';
import { expect } from 'vitest';
import {
  describeTree,
  KIB,
  type Machine,
  MIB,
  type Sandbox,
  seededBytes,
  writeTree,
} from '../support/index.ts';

/** A small tree whose large file needs images of its own. */
export function sampleTree(box: Sandbox, seed: string, largeBytes = 6 * MIB): string {
  return writeTree(box.path(`source-${seed}`), {
    'notes.txt': `notes of ${seed}`,
    'photos/é & co.jpg': seededBytes(`${seed} photo`, 300 * KIB),
    'photos/film.mov': seededBytes(`${seed} film`, largeBytes),
    'empty/': '',
  });
}

/** Fetches a folder of the volume, and requires it to equal `source`. */
export async function expectTree(
  machine: Machine,
  store: string,
  path: string,
  source: string,
  flags: string[] = [],
): Promise<void> {
  const target = `${source}-fetched`;
  await machine.ok(['get', store, path, target, ...flags]);
  expect(describeTree(target)).toEqual(describeTree(source));
  rmSync(target, { recursive: true });
}

/** Keeps tests of dead stores short, and the AWS SDK away from metadata services. */
export const IMPATIENT = { FFS_RETRY_SECONDS: '0.2', AWS_EC2_METADATA_DISABLED: 'true' };
