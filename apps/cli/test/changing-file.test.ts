import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { createVolume } from '@ffs/core';
import { MemoryStore, testPlatform } from '@ffs/core/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Output } from '../src/frame/output.ts';
import { Download } from '../src/transfer/download.ts';
import { statOrFail } from '../src/transfer/stored-tree.ts';
import { Tally } from '../src/transfer/tally.ts';
import { Upload } from '../src/transfer/upload.ts';

const MIB = 1024 * 1024;

test.each([
  ['grows', 9 * MIB, 8 * MIB],
  ['shrinks', 5 * MIB + 1, 5 * MIB + 1],
])(
  'a file that %s while it is read gives a warning and a consistent volume',
  async (_name, newSize, storedSize) => {
    const folder = fs.mkdtempSync(join(tmpdir(), 'ffs-test-'));
    onTestFinished(() => fs.rmSync(folder, { recursive: true }));
    const [local, original] = [join(folder, 'moving'), randomBytes(8 * MIB)];
    fs.writeFileSync(local, original);

    const volume = await createVolume(new MemoryStore(), 'password', { platform: testPlatform });
    onTestFinished(() => volume.close());
    const writeFile = volume.writeFile.bind(volume);
    vi.spyOn(volume, 'writeFile').mockImplementationOnce((...args) => {
      fs.truncateSync(local, newSize);
      return writeFile(...args);
    });
    const out = new Output({});
    const warn = vi.spyOn(out, 'warn').mockReturnValue();
    const upload = new Upload(volume, new Tally(out, new AbortController().signal, false), {
      excludes: () => false,
      thumbnails: false,
      ownFolders: [],
    });
    const putAndRead = async () => {
      await upload.file({ local, path: '/moving', stored: await volume.stat('/moving') });
      await volume.commit();
      return buffer(volume.read('/moving'));
    };

    expect((await putAndRead()).equals(original.subarray(0, storedSize))).toBe(true);
    expect((await volume.check({ readData: true })).ok).toBe(true);
    expect((await putAndRead()).equals(fs.readFileSync(local))).toBe(true);
    expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('moving changed while it was read'));
  },
);

test('a download spares a file that took its name meanwhile, as "A" takes that of "a" on some disks', async () => {
  const folder = fs.mkdtempSync(join(tmpdir(), 'ffs-test-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const local = join(folder, 'a');
  const volume = await createVolume(new MemoryStore(), 'password', { platform: testPlatform });
  onTestFinished(() => volume.close());
  await volume.writeFile('/a', Buffer.from('stored'));
  const read = volume.read.bind(volume);
  vi.spyOn(volume, 'read').mockImplementationOnce((...args) => {
    fs.writeFileSync(local, 'another');
    return read(...args);
  });
  const tally = new Tally(new Output({}), new AbortController().signal, false);
  const fail = vi.spyOn(tally, 'fail').mockReturnValue();
  const stored = await statOrFail(volume, '/a');
  await new Download(volume, tally, { trusted: true }).file({ path: '/a', local, stored });
  expect([fs.readdirSync(folder), fs.readFileSync(local, 'utf8')]).toEqual([['a'], 'another']);
  expect(fail).toHaveBeenCalledExactlyOnceWith('/a', expect.objectContaining({ code: 'EEXIST' }));
});
