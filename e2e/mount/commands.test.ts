import fs from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { boundByModes, describeTree, MIB, seededBytes, waitFor, writeTree } from '../support/index.ts';
import { errnoOf, MountLab, mountPoints, shell } from './support.ts';

const lab = new MountLab();
let store: string;

beforeAll(async () => {
  store = await lab.store();
  await lab.machine().ok(['put', store, writeTree(lab.folder(), { 'docs/note': 'hello', top: 'top' }), '/']);
});
afterAll(() => lab.remove());

const cat = async (path: string) => (await lab.machine().ok(['cat', store, path])).stdout;
const journalsOf = (home: string) => fs.readdirSync(join(home, 'state/ffs/journals'));

describe('starting', () => {
  test('--background returns once mounted, on a path that a shell would run', async () => {
    const [machine, path] = [
      lab.machine(),
      lab.sandbox.folder(`it's a "mount", $(touch ran) \`touch ran\`; é`),
    ];
    const { pid } = await machine.json<{ pid: number }>(['mount', store, path, '--background'], {
      env: { FFS_NEW_PASSWORD: 'new', FFS_OWNER_PASSWORD: 'owner', FFS_SHARE_PASSWORD: 'share' },
    });
    fs.writeFileSync(join(path, 'background'), 'written');
    expect(fs.readFileSync(`/proc/${pid}/environ`, 'utf8')).not.toContain('PASSWORD');
    expect(await machine.run(['mount', store, path])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('already mounted'),
    });
    await machine.ok(['unmount', `${path}/`]);
    expect(await cat('/background')).toBe('written');
    expect([fs.readdirSync(path), journalsOf(machine.home)]).toEqual([[], []]);
    expect(fs.existsSync(lab.sandbox.path('ran'))).toBe(false);
  });

  test('a mount point gives its status without a password, and other commands name its store', async () => {
    const { path, machine, unmount } = await lab.mount(store);
    const status = await machine.json(['status', path], { env: { FFS_PASSWORD: undefined } });
    const space = expect.objectContaining({ freeBytes: expect.any(Number) });
    const lastContact = expect.any(String);
    expect(status).toEqual({ ...(await machine.json<object>(['status', store])), space, lastContact });
    expect((await machine.run(['ls', path])).stderr).toContain(`is a mount point. Give its store, ${store}`);
    await unmount();
  });

  test('--background passes a failure on', async () => {
    const result = await lab
      .machine()
      .run(['mount', store, lab.folder(), '--background', '--subdir', '/top']);
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('/top is not a folder') });
  });

  test.each([
    ['missing', 'does not exist'],
    ['empty-store', 'is not empty'],
    ['/dev/null', 'is not a folder'],
  ])('the mount point %s is refused', async (path, reason) => {
    expect(await lab.machine().run(['mount', store, path])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(reason),
    });
  });

  test('a mount point that the user may not write to is refused', async () => {
    const path = lab.folder();
    fs.chmodSync(path, 0o555);
    expect(await lab.machine().run(['mount', store, path], { under: boundByModes })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('a folder of your own'),
    });
  });

  test('a refusal by fusermount3 is passed on, and one that a security module gives names AppArmor', async () => {
    const bin = lab.folder();
    const script = '#!/bin/sh\necho "fusermount3: mount failed: Permission denied" >&2\nexit 1\n';
    fs.writeFileSync(join(bin, 'fusermount3'), script, { mode: 0o755 });
    const machine = lab.machine({ PATH: `${bin}:${process.env.PATH}` });
    expect(await machine.run(['mount', store, lab.folder()])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Cannot mount: fusermount3: mount failed: Permission denied. AppArmor'),
    });
  });

  test('the reader thread that macOS needs serves a mount', async () => {
    const mount = await lab.mount(store, {
      machine: lab.machine({ CFLAGS: '-DREADER_THREAD -Wall -Werror' }),
    });
    const data = seededBytes('thread', 3 * MIB);
    fs.writeFileSync(join(mount.path, 'threaded'), data);
    expect(fs.readFileSync(join(mount.path, 'threaded')).equals(data)).toBe(true);
    await mount.unmount();
  });
});

describe('options', () => {
  test('--read-only refuses changes, and --subdir shows one folder', async () => {
    const mount = await lab.mount(store, { flags: ['--read-only', '--subdir', '/docs'] });
    expect(fs.readdirSync(mount.path)).toEqual(['note']);
    expect(fs.readFileSync(join(mount.path, 'note'), 'utf8')).toBe('hello');
    expect(errnoOf(() => fs.writeFileSync(join(mount.path, 'note'), ''))).toBe('EROFS');
    expect(errnoOf(() => fs.mkdirSync(join(mount.path, 'new')))).toBe('EROFS');
    await mount.unmount();
  });

  test('files are yours unless --keep-owners, and --allow-other lets others in by the modes', async () => {
    const asRoot = process.getuid?.() === 0 ? '' : 'sudo -n';
    const asOther = `${asRoot} setpriv --reuid 1234 --regid 5678 --clear-groups`;
    let mount = await lab.mount(store, { flags: ['--allow-other', '--keep-owners'] });
    await shell(
      mount.path,
      `chmod 755 .; mkdir -m 777 open; echo secret > open/private; chmod 600 open/private
       cd open; ${asOther} sh -c 'touch theirs; chmod 4755 theirs; echo edited >> theirs'`,
    );
    await expect(shell(mount.path, `${asOther} cat open/private`)).rejects.toThrow('Permission denied');
    mount = await lab.remount(store, mount, ['--keep-owners']);
    expect(await shell(mount.path, 'stat -c %u:%g:%a open/theirs')).toBe('1234:5678:755');
    await expect(shell(mount.path, `${asOther} cat top`)).rejects.toThrow('Permission denied');
    mount = await lab.remount(store, mount);
    expect(fs.statSync(join(mount.path, 'open/theirs')).uid).toBe(process.getuid?.());
    await mount.unmount();
  });

  test('--no-trace leaves the home, XDG and temporary folders as they were', async () => {
    const machine = lab.sandbox.machine({ FFS_PASSWORD: lab.machine().env.FFS_PASSWORD });
    const before = describeTree(machine.home, { attributes: true });
    const mount = await lab.mount(store, { machine, flags: ['--no-trace'] });
    fs.writeFileSync(join(mount.path, 'synced'), 'in the store', { flush: true });
    expect(await cat('/synced')).toBe('in the store');
    fs.writeFileSync(join(mount.path, 'traceless'), 'by a sync');
    await machine.ok(['sync', '--no-trace']);
    expect(await cat('/traceless')).toBe('by a sync');
    fs.writeFileSync(join(mount.path, 'traceless'), 'by the unmount');
    await machine.ok(['unmount', mount.path, '--no-trace']);
    expect(await cat('/traceless')).toBe('by the unmount');
    expect((await mount.done).status).toBe(0);
    expect(describeTree(machine.home, { attributes: true })).toEqual(before);
  });
});

describe('ending', () => {
  test.each(['SIGINT', 'SIGTERM'] as const)('%s publishes everything, open files too', async (signal) => {
    const mount = await lab.mount(store);
    const descriptor = fs.openSync(join(mount.path, signal), 'w');
    fs.writeSync(descriptor, 'never closed');
    expect(await mount.machine.run(['unmount', mount.path])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('is in use'),
    });
    mount.child.kill(signal);
    expect((await mount.done).status).toBe(0);
    errnoOf(() => fs.closeSync(descriptor));
    expect(mountPoints()).not.toContain(mount.path);
    expect(await cat(`/${signal}`)).toBe('never closed');
  });

  test("after a kill, unmount clears the mount point and any command publishes the journal's ciphertext", async () => {
    const mount = await lab.mount(store, {
      machine: lab.machine({ XDG_STATE_HOME: lab.sandbox.folder('deep'.repeat(30)) }),
    });
    const secret = 'a telltale sentence '.repeat(500);
    fs.writeFileSync(join(mount.path, 'telltale'), secret, { flush: true });
    mount.child.kill('SIGKILL');
    await mount.done;
    await waitFor('the mount to go stale', () => errnoOf(() => fs.readdirSync(mount.path)) === 'ENOTCONN');
    expect(await shell(lab.sandbox.path('deep'.repeat(30)), 'grep -rl telltale . || true')).toBe('');

    expect((await mount.machine.ok(['unmount', mount.path])).stderr).toContain('had died');
    expect(fs.readdirSync(mount.path)).toEqual([]);
    const otherPath = join(lab.folder(), 'link');
    fs.symlinkSync(store, otherPath);
    expect((await mount.machine.ok(['ls', otherPath])).stderr).toContain('another path to the store');
    expect(await mount.machine.run(['sync', otherPath])).toMatchObject({ status: 1, stdout: '' });
    const rekey = await mount.machine.run(['rekey', store, '--no-trace', '--generate-password', '--yes']);
    expect(rekey).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('should be stored before a rekey'),
    });
    expect((await mount.machine.ok(['cat', store, '/telltale'])).stdout).toBe(secret);
    expect(await cat('/telltale')).toBe(secret);
  });

  test('sync does not vouch for a mount that it cannot ask', async () => {
    const mount = await lab.mount(store);
    expect(await lab.machine().run(['sync', mount.path])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('XDG_STATE_HOME'),
    });
    await mount.unmount();
  });

  test('unmount --no-trace does not vouch for a store that has been emptied', async () => {
    const emptied = await lab.store();
    const mount = await lab.mount(emptied, { flags: ['--no-trace'] });
    fs.writeFileSync(join(mount.path, 'file'), 'stored once', { flush: true });
    await shell(emptied, 'rm -r ./*');
    const { status, stderr } = await mount.machine.run(['unmount', mount.path]);
    expect([status === 0, stderr]).toEqual([false, expect.stringContaining('gone from its store')]);
    expect((await mount.done).status).not.toBe(0);
  });

  test('sync and unmount answer for a --no-trace mount that follows another, is detached or has died', async () => {
    const machine = lab.machine();
    const path = lab.folder();
    const detachInUse = async () => {
      const held = fs.openSync(path, 'r');
      await shell('/', 'fusermount -uz "$1"', path);
      return () => fs.closeSync(held);
    };
    const refusal = (text: string) => ({ stdout: '', stderr: expect.stringContaining(text) });
    const first = await lab.mount(store, { machine, path });
    const leaveFirst = await detachInUse();
    const second = await lab.mount(store, { machine, path, flags: ['--no-trace'] });
    fs.writeFileSync(join(path, 'second'), 'stored');
    await machine.ok(['sync', path]);
    expect(await cat('/second')).toBe('stored');
    leaveFirst();

    const leaveSecond = await detachInUse();
    expect(await machine.run(['sync'])).toMatchObject(refusal('has left its folder'));
    expect((await machine.ok(['status', store])).stdout).toContain('is not counted');
    const third = await lab.mount(store, { machine, path, flags: ['--no-trace'] });
    const asked = await Promise.all(['sync', 'unmount'].map((command) => machine.run([command, path])));
    expect(asked).toMatchObject([refusal('has left its folder'), refusal('has left its folder')]);
    leaveSecond();
    await Promise.all([first.done, second.done]);

    third.child.kill('SIGKILL');
    await third.done;
    for (const args of [['sync'], ['unmount', path]])
      expect(await machine.run(args)).toMatchObject(refusal('had not uploaded is lost'));
    await machine.ok(['sync']);
  });

  test('unmount refuses what is not an FFS mount', async () => {
    expect(await lab.machine().run(['unmount', lab.folder()])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('not mounted'),
    });
  });
});
