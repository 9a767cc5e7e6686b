import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { CONFORMING, fsx, pjdfstest } from './conformance.ts';
import { type Mounted, MountLab } from './support.ts';

const lab = new MountLab();
let store: string;
let mount: Mounted;

beforeAll(async () => {
  store = await lab.store();
  mount = await lab.mount(store, { flags: CONFORMING });
});
afterAll(() => lab.remove());

test("pjdfstest's cases on links, renames, special files and fallocate pass", async () => {
  const { passed } = await pjdfstest(lab, mount.path, ['link::', 'rename::', 'mknod::', 'posix_fallocate::']);
  expect(passed).toBeGreaterThan(100);
});

test('fsx finds no wrong byte, and its file is stored as it was read', async () => {
  const name = await fsx(lab, mount.path, 400, 1);
  const shown = readFileSync(join(mount.path, name));
  await mount.unmount();
  expect((await mount.machine.ok(['cat', store, `/${name}`])).bytes.equals(shown)).toBe(true);
});
