import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Store } from '../../src/api/store.ts';
import { decodeImage, encodeImage, readTable, tableBytes } from './reference.ts';

/** Twelve images that the original program wrote through its own mount. */
export const SAMPLE_FOLDER = fileURLToPath(new URL('fixtures/volume', import.meta.url));
export const SAMPLE_PASSWORD = 'correct horse battery staple';
export const SAMPLE_FOLDERS = ['/docs', '/docs/deep', '/docs/deep/er', '/empty-dir'];

/** The SHA-256 of each file, by path. */
export function sampleHashes(): Map<string, string> {
  const lines = readFileSync(`${SAMPLE_FOLDER}.sha256`, 'utf8').trimEnd().split('\n');
  return new Map(lines.map((line) => [line.slice(67), line.slice(0, 64)]));
}

export function sampleImage(id: string): Buffer {
  return readFileSync(join(SAMPLE_FOLDER, id));
}

/** Stores the sample as the original program would on a photo host: untitled, and last a table of photo ids. */
export async function uploadSample(store: Store): Promise<void> {
  const inodes = readTable(decodeImage(sampleImage('i'), SAMPLE_PASSWORD));
  for (const { images } of inodes) {
    for (const [index, id] of images.entries()) images[index] = (await store.put('', sampleImage(id))).name;
  }
  await store.put('', encodeImage(tableBytes(inodes), SAMPLE_PASSWORD));
}
