import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { createVolume } from '@ffs/core';
import { MemoryStore, testPlatform } from '@ffs/core/testing';
import { onTestFinished } from 'vitest';
import { inspectSource, put, Tally } from '../src/index.ts';
import { nodeFiles } from '../src/node/index.ts';

/** An empty volume, and an empty local folder whose paths `at` gives. */
export async function volumeAndFolder() {
  const folder = fs.mkdtempSync(join(tmpdir(), 'ffs-test-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const volume = await createVolume(new MemoryStore(), 'password', { platform: testPlatform });
  onTestFinished(() => volume.close());
  const at = (path = '') => join(folder, path);
  return {
    volume,
    at,
    stored: (path: string) => buffer(volume.read(path)),
    /** Puts a local path at the top of the volume. */
    async putLocal(path = '', exclude?: string[]) {
      const notices: string[] = [];
      const tally = new Tally({ onNotice: (notice) => notices.push(notice) });
      await put(volume, await inspectSource(nodeFiles, at(path), { exclude }), '/', tally);
      return { ...tally.counts, notices };
    },
  };
}
