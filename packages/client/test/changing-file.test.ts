import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { createVolume } from '@ffs/core';
import { MemoryStore, testPlatform } from '@ffs/core/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { get, inspectSource, put, Tally } from '../src/index.ts';
import { nodeFiles } from '../src/node/index.ts';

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
    const onNotice = vi.fn();
    const putAndRead = async () => {
      await put(volume, await inspectSource(nodeFiles, local), '/moving', new Tally({ onNotice }));
      await volume.commit();
      return buffer(volume.read('/moving'));
    };

    expect((await putAndRead()).equals(original.subarray(0, storedSize))).toBe(true);
    expect((await volume.check({ readData: true })).ok).toBe(true);
    expect((await putAndRead()).equals(fs.readFileSync(local))).toBe(true);
    expect(onNotice).toHaveBeenCalledExactlyOnceWith('changed-while-read', local);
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
  const onFailure = vi.fn();
  await get(volume, '/a', nodeFiles, local, new Tally({ onFailure }));
  expect([fs.readdirSync(folder), fs.readFileSync(local, 'utf8')]).toEqual([['a'], 'another']);
  expect(onFailure).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ code: 'EEXIST' }), '/a');
});
