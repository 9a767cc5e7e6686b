import fs from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { describeTree, MIB, seededBytes, sha256 } from '../support/index.ts';
import { errnoOf, MountLab } from './support.ts';

const lab = new MountLab();
afterAll(() => lab.remove());

/** Writes and fsyncs files until one is refused, and gives the hashes of those that were acknowledged. */
function fill(root: string, fileBytes: number): Record<string, string> {
  const acknowledged: Record<string, string> = {};
  for (let index = 0; index < 200; index++) {
    const data = seededBytes(index, fileBytes);
    const errno = errnoOf(() => fs.writeFileSync(join(root, `file-${index}`), data, { flush: true }));
    if (errno !== 'ok') {
      expect(errno).toBe('ENOSPC');
      expect(index).toBeGreaterThan(0);
      return acknowledged;
    }
    acknowledged[`file-${index}`] = sha256(data);
  }
  throw new Error('The disk never filled.');
}

test('a full store gives ENOSPC, and what was acknowledged is published once there is room', async () => {
  await lab.store();
  const disk = await lab.smallDisk('4m');
  const store = await lab.store(join(disk.path, 'store'));
  const mount = await lab.mount(store, { flags: ['--journal-size', '16M'] });
  const acknowledged = fill(mount.path, MIB);
  expect(describeTree(mount.path)).toMatchObject(acknowledged);

  const unmounted = await mount.machine.run(['unmount', mount.path]);
  for (const { status, stderr } of [unmounted, await mount.done]) {
    expect(status).toBe(4);
    expect(stderr).toMatch(/Changes \(.* MiB\) are not in the store.*ffs sync/s);
  }
  expect((await mount.machine.run(['sync', store])).status).toBe(4);
  await disk.resize('200m');
  await mount.machine.ok(['sync', store]);
  expect(describeTree((await lab.mount(store)).path)).toMatchObject(acknowledged);
  await lab.machine().ok(['check', store, '--read-data']);
});

test('a journal that waits for room does not stand in the way of making it', async () => {
  await lab.store();
  const disk = await lab.smallDisk('12m');
  const store = await lab.store(join(disk.path, 'store'));
  await lab.machine().ok(['put', store, '-', '/large'], { input: seededBytes('large', 5 * MIB) });
  const original = seededBytes('original', 3 * MIB);
  await lab.machine().ok(['put', store, '-', '/original'], { input: original });
  const mount = await lab.mount(store);
  expect(errnoOf(() => fs.writeFileSync(join(disk.path, 'rest'), Buffer.alloc(8 * MIB)))).toBe('ENOSPC');
  const data = seededBytes('waiting', MIB);
  fs.writeFileSync(join(mount.path, 'waiting'), data, { flush: true });
  fs.writeFileSync(join(mount.path, 'copy'), original, { flush: true });
  expect((await mount.machine.run(['unmount', mount.path])).status).toBe(4);

  await mount.machine.run(['forget', store, '/original', '--now', '--yes']);
  expect((await mount.machine.run(['forget', store, '/large', '--now', '--yes'])).stdout).toContain('Freed');
  await mount.machine.ok(['sync', store]);
  expect(sha256((await lab.machine().ok(['cat', store, '/waiting'])).bytes)).toBe(sha256(data));
  expect(sha256((await lab.machine().ok(['cat', store, '/copy'])).bytes)).toBe(sha256(original));
  // The journal held a version from before the path was forgotten.
  await mount.machine.run(['repair', store, '--accept-loss']);
  await lab.machine().ok(['check', store, '--read-data']);
});

test('a full journal disk gives ENOSPC, and a kill then loses nothing acknowledged', async () => {
  const [store, disk] = [await lab.store(), await lab.smallDisk('3m')];
  const machine = lab.machine({ XDG_STATE_HOME: disk.path });
  const mount = await lab.mount(store, { machine });
  const acknowledged = fill(mount.path, 0.75 * MIB);
  mount.child.kill('SIGKILL');
  expect((await mount.done).stderr).toContain('journal');

  await machine.ok(['sync', store]);
  expect(describeTree((await lab.mount(store)).path)).toMatchObject(acknowledged);
  await lab.machine().ok(['check', store, '--read-data']);
});
