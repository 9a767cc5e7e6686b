// Stores with many images, and what opening a volume in them costs. The benchmarks use these too.
import { randomBytes } from 'node:crypto';
import { linkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { labelOfPath, openVolume, pathOfLabel } from '@ffs/core';
import { testPlatform } from '@ffs/core/testing';
import { openStore } from '@ffs/stores';
import { startCounter } from '@ffs/stores/test-hosts';
import { imagesIn } from '../support/index.ts';

const ONE_PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);
/** Filesystems limit the links to one file. */
const MOST_LINKS = 30_000;

/** The label of a data image of another volume that has this label's salt. */
export const neighbourOf = (label: string) => `03${label.slice(2, 34)}${randomBytes(55).toString('hex')}`;

/** Adds tiny images, named like another volume's data, until a folder store holds `count`. */
export function crowd(folder: string, count: number): void {
  const present = imagesIn(folder);
  const label = labelOfPath(present[0].name);
  let original = '';
  for (let index = 0; index < count - present.length; index++) {
    const path = join(folder, pathOfLabel(neighbourOf(label)));
    if (index % MOST_LINKS === 0) original = path;
    if (path === original) writeFileSync(path, ONE_PIXEL);
    else linkSync(original, path);
  }
}

/** The requests to `server` for opening a volume and listing a folder, and then for a poll that finds no change. */
export async function requestsTo(
  server: string,
  addressAt: (url: string) => string,
  { key, folder, env }: { key: string; folder: string; env?: NodeJS.ProcessEnv },
) {
  const counter = await startCounter(server);
  const store = await openStore(addressAt(counter.url), { env });
  try {
    const volume = await openVolume(store, { password: key }, { platform: testPlatform });
    const names = [];
    for await (const { name } of volume.list(folder)) names.push(name);
    const opening = counter.requests.splice(0);
    await volume.refresh();
    const poll = counter.requests.splice(0);
    await volume.close();
    return { names, opening, poll };
  } finally {
    await store.close?.();
    await counter.close();
  }
}
