import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Simulator, startSimulator } from '@ffs/flickr-sim';
import { openStore } from '@ffs/stores';
import { readVolume } from '../../packages/core/test/classic/reference.ts';
import {
  SAMPLE_FOLDER,
  SAMPLE_FOLDERS,
  SAMPLE_PASSWORD,
  sampleHashes,
  uploadSample,
} from '../../packages/core/test/classic/sample.ts';
import { type Sandbox, sha256 } from '../support/index.ts';

export const WITH_PASSWORD = { FFS_PASSWORD: SAMPLE_PASSWORD };

/** The sample volume as `describeTree` gives it. */
export const SAMPLE_TREE = Object.fromEntries([
  ...[...sampleHashes()].map(([path, hash]) => [path.slice(1), hash]),
  ...SAMPLE_FOLDERS.map((path) => [path.slice(1), 'folder']),
]);

export function copySample(box: Sandbox, name: string): string {
  cpSync(SAMPLE_FOLDER, box.path(name), { recursive: true });
  return box.path(name);
}

export async function simulatorWithSample(): Promise<Simulator> {
  const simulator = await startSimulator({});
  const store = await openStore('flickr:', { env: simulator.env });
  await uploadSample(store);
  await store.close?.();
  return simulator;
}

/** What the second implementation reads from a folder store, in the form of `describeTree`. */
export function judgedTree(store: string): Record<string, string> {
  const tree = readVolume((id) => readFileSync(join(store, id)), SAMPLE_PASSWORD);
  return Object.fromEntries(
    Object.entries(tree).map(([path, data]) => [path.slice(1), data === 'folder' ? data : sha256(data)]),
  );
}
