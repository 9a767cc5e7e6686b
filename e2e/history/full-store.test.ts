import { statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { MountLab } from '../mount/support.ts';
import { MIB, seededBytes, sha256 } from '../support/index.ts';

const lab = new MountLab();
afterAll(() => lab.remove());

const DISK_MIB = 48;
const kept = seededBytes('kept', MIB);

/** A store on a small disk that also holds the machine's state, with a file to keep and a large one to spare. */
async function onSmallDisk() {
  const disk = await lab.smallDisk(`${DISK_MIB}m`);
  const store = await lab.store(join(disk.path, 'store'));
  const ffs = lab.machine({
    XDG_STATE_HOME: join(disk.path, 'state'),
    XDG_CACHE_HOME: join(disk.path, 'cache'),
  });
  await ffs.ok(['put', store, '-', '/kept'], { input: kept });
  await ffs.ok(['put', store, '-', '/large'], { input: seededBytes('large', 10 * MIB) });
  const freeBytes = () => statfsSync(disk.path).bavail * statfsSync(disk.path).bsize;
  function fill() {
    expect(() => writeFileSync(join(disk.path, 'filler'), Buffer.alloc(DISK_MIB * MIB))).toThrow('ENOSPC');
    expect(freeBytes()).toBe(0);
  }
  async function expectWhole(names: string) {
    const other = lab.machine();
    await other.ok(['check', store, '--read-data']);
    expect((await other.ok(['ls', store])).stdout).toBe(names);
    expect(sha256((await other.ok(['cat', store, '/kept'])).bytes)).toBe(sha256(kept));
  }
  return { store, ffs, freeBytes, fill, expectWhole };
}

test('with 0 bytes free, forget advises --now, and that frees the room', async () => {
  const { store, ffs, freeBytes, fill, expectWhole } = await onSmallDisk();
  fill();
  const refused = await ffs.run(['forget', store, '/large']);
  expect([refused.status, refused.stderr]).toEqual([4, expect.stringContaining('ffs forget --now')]);
  await ffs.ok(['forget', store, '/large', '--now']);
  expect(freeBytes()).toBeGreaterThan(10 * MIB);
  await expectWhole('kept\n');
});

test('with 0 bytes free, gc advises --grace 0, and that frees what a failed put left', async () => {
  const { store, ffs, freeBytes, fill, expectWhole } = await onSmallDisk();
  const input = seededBytes('too large', DISK_MIB * MIB);
  expect((await ffs.run(['put', store, '-', '/too-large'], { input })).status).toBe(4);
  fill();
  const refused = await ffs.run(['gc', store]);
  expect([refused.status, refused.stderr]).toEqual([4, expect.stringContaining('ffs gc --grace 0')]);
  await ffs.ok(['gc', store, '--grace', '0']);
  expect(freeBytes()).toBeGreaterThan(10 * MIB);
  await expectWhole('kept\nlarge\n');
});
