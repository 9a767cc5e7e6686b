import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { MIB, seededBytes } from '../support/index.ts';
import { errnoOf, MountLab, mountPoints } from './support.ts';
import { mapAndClose } from './system-calls.ts';

const lab = new MountLab();
afterAll(() => lab.remove());

function mapped(path: string, length: number) {
  const descriptor = fs.openSync(path, 'w+');
  fs.ftruncateSync(descriptor, length);
  return mapAndClose(descriptor, length);
}

test('a sync and a signal both store what a program has changed in a map that it still holds', async () => {
  const store = await lab.store();
  const mount = await lab.mount(store);
  const map = mapped(join(mount.path, 'file'), 3);
  const stored = async () => (await lab.machine().ok(['cat', store, '/file'])).stdout;
  map.write(Buffer.from('one'));
  await mount.machine.ok(['sync', mount.path]);
  expect(await stored()).toBe('one');
  // Nor may the signal depend on a path.
  execFileSync('fusermount', ['-uz', mount.path]);
  map.write(Buffer.from('two'));
  mount.child.kill('SIGTERM');
  expect((await mount.done).status).toBe(0);
  map.unmap();
  expect(await stored()).toBe('two');
});

test.each([
  { flags: ['--journal-size', '16M'], names: 'file' },
  { flags: ['--no-trace'], names: 'folder' },
])(
  'a change to a map that found no room fails the next sync and the unmount, with $flags',
  async ({ flags, names }) => {
    await lab.store();
    const disk = await lab.smallDisk('1m');
    const mount = await lab.mount(await lab.store(join(disk.path, 'store')), { flags });
    const map = mapped(join(mount.path, 'file'), 40 * MIB);
    map.write(Buffer.from(seededBytes('map', 40 * MIB)));
    map.unmap();
    await disk.resize('100m');
    for (const command of ['sync', 'unmount']) {
      const { status, stderr } = await mount.machine.run([command, mount.path]);
      expect([status === 0, stderr]).toEqual([
        false,
        expect.stringMatching(`written to \\S*${names}\\S* is lost`),
      ]);
    }
    expect(mountPoints()).not.toContain(mount.path);
  },
);

test('a file that lacks a change to its map is sound again once it is written anew', async () => {
  await lab.store();
  const disk = await lab.smallDisk('1m');
  const mount = await lab.mount(await lab.store(join(disk.path, 'store')), {
    flags: ['--journal-size', '16M'],
  });
  const file = join(mount.path, 'file');
  const map = mapped(file, 40 * MIB);
  map.write(Buffer.from(seededBytes('map', 40 * MIB)));
  map.unmap();
  await disk.resize('100m');
  expect((await mount.machine.run(['sync', mount.path])).stderr).toContain('is lost');
  // The kernel reports the failure once, to whoever uses the file next.
  errnoOf(() => fs.closeSync(fs.openSync(file, 'r')));
  fs.writeFileSync(file, 'anew');
  await mount.machine.ok(['unmount', mount.path]);
});
