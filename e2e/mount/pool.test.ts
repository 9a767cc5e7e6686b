import fs from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { MIB, seededBytes, sha256, writeTree } from '../support/index.ts';
import { MountLab } from './support.ts';

const lab = new MountLab();
afterAll(() => lab.remove());

test('a journal is published after its store has joined a pool, and left it', async () => {
  const [store, second] = [await lab.store(), lab.folder()];
  const laptop = lab.machine();
  const mount = await lab.mount(store, { machine: laptop });
  await laptop.ok(['pool', 'add', store, second, '--name', 'home']);
  expect(await laptop.run(['pool', 'remove', 'home', store])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Unmount it first'),
  });
  // With its disk away, the mount cannot publish this before it is killed.
  fs.renameSync(store, `${store}-away`);
  fs.writeFileSync(join(mount.path, 'note'), 'acknowledged', { flush: true });
  mount.child.kill('SIGKILL');
  await mount.done;
  fs.renameSync(`${store}-away`, store);

  await lab.machine().ok(['pool', 'remove', second, store, '--join-pool']);
  fs.rmSync(store, { recursive: true });
  expect((await laptop.ok(['sync', 'home'])).stderr).toContain('Publishing');
  expect((await lab.machine().ok(['cat', second, '/note'])).stdout).toBe('acknowledged');
});

test('a mount leaves nothing on a member that is removed beside it', async () => {
  const [store, second] = [await lab.store(), lab.folder()];
  const owner = lab.machine();
  await owner.ok(['pool', 'add', store, second, '--name', 'home']);
  await owner.ok(['redundancy', 'home', '1+1']);
  const mount = await lab.mount(store, { flags: ['--join-pool'] });
  // Stopped, it cannot poll, and so writes as if it had not yet seen the change.
  mount.child.kill('SIGSTOP');
  await owner.ok(['pool', 'remove', 'home', second]);
  mount.child.kill('SIGCONT');
  const content = seededBytes('late', 40 * MIB);
  fs.writeFileSync(join(mount.path, 'late'), content);
  await mount.unmount();
  expect(mount.output()).toContain("The pool's members have changed");

  fs.rmSync(second, { recursive: true });
  await owner.ok(['check', 'home', '--read-data']);
  expect(sha256((await owner.ok(['cat', 'home', '/late'])).bytes)).toBe(sha256(content));
});

test('a mount whose only store is removed from elsewhere does not end as if all were well', async () => {
  const [store, second] = [await lab.store(), lab.folder()];
  const [mount, owner] = [await lab.mount(store), lab.machine()];
  fs.writeFileSync(join(mount.path, 'late'), 'acknowledged', { flush: true });
  mount.child.kill('SIGSTOP');
  await owner.ok(['pool', 'add', store, second, '--name', 'home']);
  await owner.ok(['pool', 'remove', 'home', store]);
  mount.child.kill('SIGCONT');
  expect((await mount.machine.run(['unmount', mount.path])).status).toBe(3);

  // The file is in the journal, unless a commit came before the stop.
  expect((await mount.machine.ok(['cat', second, '/late'])).stdout).toBe('acknowledged');
});

test("put leaves out a pool's members and its mount, and copy takes no member for the whole", async () => {
  const home = writeTree(lab.folder(), { file: 'text', 'disk/': '' });
  const store = await lab.store(join(home, 'first'));
  const owner = lab.machine();
  await owner.ok(['pool', 'add', store, join(home, 'second'), '--name', 'home']);
  const mount = await lab.mount('home', { machine: owner, path: join(home, 'disk') });
  await owner.ok(['put', 'home', home, '/']);
  await mount.unmount();
  expect((await owner.ok(['ls', '-R', 'home'])).stdout).toBe('/file\n');
  expect(await owner.run(['copy', store, lab.folder()])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('only a part of the pool'),
  });
});
