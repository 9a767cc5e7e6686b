import { createVolume } from '@ffs/core';
import { MemoryStore, testPlatform } from '@ffs/core/testing';
import { expect, onTestFinished, test } from 'vitest';
import { inForeground } from '../src/worker/foreground.ts';
import type { Archive } from '../src/worker/types.ts';
import { writeZip, zipSize } from '../src/worker/zip.ts';
import { ZipEstimate } from '../src/worker/zip-estimate.ts';

const ALL: Archive = { kind: 'zip', paths: ['/'], topName: 'Files' };

async function prepare() {
  const volume = await createVolume(new MemoryStore(), 'password', { platform: testPlatform });
  onTestFinished(() => volume.close());
  const output = { bytes: 0 };
  const count = async ({ length }: Uint8Array) => {
    output.bytes += length;
  };
  return { volume, output, write: (archive: Archive) => writeZip(volume, archive, count, () => {}) };
}

test('an archive is as long as was said beforehand', async () => {
  const { volume, output, write } = await prepare();
  await volume.mkdir('/Été/vidé', { parents: true });
  await volume.symlink('/Été/🦊', '../größer');
  for (const name of ['/\udcfe', '/\udcff']) await volume.symlink(name, name);
  await volume.makeSpecial?.('/pipe', { type: 'pipe', major: 0, minor: 0 });
  for (const [index, mtime] of [-1e12, 0, 1.7e12, 5e12, -9e15, 9e18].entries())
    await volume.writeFile(`/file ${index}`, new Uint8Array(index * 200_000), { mtime });
  const size = await zipSize(volume, ALL);
  await write({ ...ALL, size });
  expect(output.bytes).toBe(size);
});

test.each([0, 2000])('an archive fails if a file of 1000 bytes has come to have %i', async (length) => {
  const { volume, output, write } = await prepare();
  await volume.writeFile('/file', new Uint8Array(1000));
  const size = await zipSize(volume, ALL);
  await volume.writeFile('/file', new Uint8Array(length));
  await expect(write({ ...ALL, size })).rejects.toMatchObject({ code: 'EBUSY' });
  expect(output.bytes).toBeLessThan(size);
});

test('an archive lets other calls in, and stands still while one is being answered', async () => {
  const { volume, output, write } = await prepare();
  for (let index = 0; index < 400; index++) await volume.writeFile(`/${index}`, new Uint8Array(10));
  const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
  const writing = write(ALL);
  while (output.bytes === 0) await pause(0);
  const [before, after] = await inForeground(async () => [
    await pause(50).then(() => output.bytes),
    await pause(100).then(() => output.bytes),
  ]);
  await writing;
  expect(after).toBe(before);
  expect(after).toBeLessThan(output.bytes);
});

test('the time for a large file is not guessed from the small files before it', () => {
  const estimate = new ZipEstimate([...Array(3000).fill(10), 1e9]);
  for (let index = 0; index < 3000; index++) {
    estimate.advance('members', 1, index * 5);
    expect(estimate.secondsLeft).toBeNull();
  }
  estimate.advance('bytes', 1e8, 2999 * 5 + 2000);
  expect(estimate.secondsLeft).toBe(18);
});

test('small files are timed by their number', () => {
  const estimate = new ZipEstimate(Array.from({ length: 3001 }, (_, index) => index * 50));
  for (let index = 0; index <= 1000; index++) estimate.advance('members', 1, 7000 + index * 5);
  expect(estimate.secondsLeft).toBe(10);
});
