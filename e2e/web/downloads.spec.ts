import { execFileSync } from 'node:child_process';
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import type { Volume } from '@ffs/core';
import { MIB, seededBytes, sha256, writeTree } from '../support/index.ts';
import { watchMemory } from './support/memory.ts';
import { Puppet } from './support/puppet.ts';
import { expect, hashOf, test, unzip } from './support/test.ts';
import { editVolume } from './support/world.ts';

const GIB = 1024 * MIB;
const MARK_BYTES = 4096;

/** Every 128 MiB, across the line, and at the very end. */
function marksOf(size: number): number[] {
  const lines = Array.from(
    { length: Math.floor((size - 1) / (128 * MIB)) },
    (_, index) => (index + 1) * 128 * MIB,
  );
  return [0, ...lines.map((line) => line - MARK_BYTES / 2), size - MARK_BYTES];
}

/** A file of holes, which costs the store almost nothing, with different bytes at each mark. */
async function writeSparse(volume: Volume, path: string, size: number): Promise<void> {
  const file = await volume.create(path);
  for (const at of marksOf(size)) await file.write(at, seededBytes(at, MARK_BYTES));
  await file.close();
}

test('a download that lasts two minutes arrives whole, in Chromium and in Firefox @long', async ({
  drive,
  world,
}) => {
  const data = seededBytes('slow', 15_000_000);
  const { simulator, site, key } = await world.flickr(writeTree(world.folder(), { 'slow.bin': data }), {
    range: true,
  });
  const firefox = await Puppet.firefox(world);
  await Promise.all([drive.unlock(site, key), firefox.page.goto(site).then(() => firefox.unlock(key))]);
  // The two share a line that carries 30 MB in 125 s.
  simulator.configure({ downMbit: 1.92 });
  const start = Date.now();
  const hashes = await Promise.all([
    drive.download('slow.bin').then(hashOf),
    firefox.download('slow.bin').then(hashOf),
  ]);
  expect(hashes).toEqual([sha256(data), sha256(data)]);
  expect(Date.now() - start).toBeGreaterThan(120_000);
});

// Playwright's contexts are private windows.
test('5 GiB download in a private window with flat memory @long @drill', async ({
  browser,
  drive,
  served,
}) => {
  await editVolume(served.machine, served.store, (volume) => writeSparse(volume, '/huge.bin', 5 * GIB));
  await drive.unlock(served.url, served.key);
  const peak = await watchMemory(await browser.newBrowserCDPSession());
  const download = await drive.download('huge.bin');
  await expect(drive.transfers).toContainText('of 5.4 GB');
  const path = await download.path();
  expect(peak()).toBeLessThan(GIB);

  expect(statSync(path).size).toBe(5 * GIB);
  const [file, found] = [openSync(path, 'r'), Buffer.alloc(MARK_BYTES)];
  for (const at of marksOf(5 * GIB)) {
    readSync(file, found, 0, MARK_BYTES, at);
    expect(sha256(found)).toBe(sha256(seededBytes(at, MARK_BYTES)));
  }
  closeSync(file);
  await download.delete();
});

test('a ZIP of over 4 GiB passes unzip -t, with the same tree @long @drill', async ({ drive, served }) => {
  const size = 4 * GIB + MIB;
  await editVolume(served.machine, served.store, async (volume) => {
    await volume.mkdir('/Été/vidé', { parents: true });
    await writeSparse(volume, '/Été/énorme.bin', size);
    await volume.commit();
    await volume.writeFile('/Été/après.bin', seededBytes('after', MIB));
  });
  await drive.unlock(served.url, served.key);
  const download = await drive.download('Été');
  const path = await download.path();
  expect(unzip('-tq', path)).toContain('No errors detected');
  expect(unzip('-Z1', path).trim().split('\n').sort()).toEqual([
    'Été/',
    'Été/après.bin',
    'Été/vidé/',
    'Été/énorme.bin',
  ]);
  expect(unzip('-l', path, '*norme.bin')).toContain(String(size));
  expect(sha256(execFileSync('unzip', ['-p', path, '*s.bin'], { maxBuffer: 2 * MIB }))).toBe(
    sha256(seededBytes('after', MIB)),
  );
  await download.delete();
});
