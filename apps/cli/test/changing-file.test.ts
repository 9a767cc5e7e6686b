import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { createVolume } from '@ffs/core';
import { MemoryStore, testPlatform } from '@ffs/core/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Output } from '../src/frame/output.ts';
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
