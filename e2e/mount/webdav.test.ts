import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { type Machine, MIB, seededBytes, waitFor, writeTree } from '../support/index.ts';
import { MountLab, shell } from './support.ts';

const lab = new MountLab();
afterAll(() => lab.remove());

const asRoot = process.getuid?.() === 0 ? '' : 'sudo -n';

async function webdav(machine: Machine, store: string) {
  const running = machine.start(['webdav', store, '--port', '0', '--json']);
  const [line] = await waitFor('the address', () => {
    if (running.child.exitCode !== null) throw new Error(running.output());
    return /^\{.*\}$/m.exec(running.output());
  });
  const access: { url: string; user: string; password: string } = JSON.parse(line);
  return { ...running, ...access };
}

test('rclone and davfs2 use it as a disk, and "ffs unmount" waits for the store', async () => {
  const [store, source, disk, home] = [await lab.store(), lab.folder(), lab.folder(), lab.folder()];
  const machine = lab.machine();
  const { url, user, password, done } = await webdav(machine, store);
  const large = seededBytes(1, 3 * MIB);
  writeTree(source, { 'é & #1%.txt': 'text', 'deep/er/large': large, empty: '' });
  await shell(
    home,
    `remote=":webdav,url='$1',vendor=rclone,user=$2,pass=$(rclone obscure "$3"),pacer_min_sleep=0:"
     rclone --config '' copy "$4" "$remote"first && rclone --config '' move "$remote"first "$remote"in &&
     rclone --config '' check --download "$4" "$remote"in`,
    ...[url, user, password, source],
  );

  const options = `conf=${home}/davfs2.conf,uid=${process.getuid?.()}`;
  writeFileSync(join(home, 'davfs2.conf'), 'delay_upload 0\n');
  await shell(
    home,
    `printf '%s\\n' "$1" "$2" | ${asRoot} mount -t davfs -o "$3" "$4" "$5"`,
    user,
    password,
    options,
    url,
    disk,
  );
  onTestFinished(() => void shell(home, `${asRoot} umount -il "$1"`, disk).catch(() => {}));
  expect(readFileSync(join(disk, 'in/deep/er/large')).equals(large)).toBe(true);
  mkdirSync(join(disk, 'made'));
  writeFileSync(join(disk, 'made/note'), 'by davfs2');
  renameSync(join(disk, 'in/deep'), join(disk, 'made/moved'));
  await shell(home, `${asRoot} umount -i "$1"`, disk);
  const headers = { authorization: `Basic ${btoa(`${user}:${password}`)}` };
  await waitFor(
    'the upload',
    async () => (await (await fetch(`${url}made/note`, { headers })).text()) === 'by davfs2',
  );

  await machine.ok(['unmount', url]);
  expect(await done).toMatchObject({ status: 0, stderr: expect.not.stringContaining('warning') });
  const entries = await lab
    .machine()
    .json<{ path: string; kind: string; size: number }[]>(['ls', '-R', store]);
  expect(entries.filter(({ kind }) => kind === 'file').map(({ path, size }) => `${path} ${size}`)).toEqual([
    '/in/empty 0',
    '/in/é & #1%.txt 4',
    `/made/moved/er/large ${large.length}`,
    '/made/note 9',
  ]);
});

test('after kill -9, a finished upload is there, and one under way has changed nothing', async () => {
  const store = await lab.store();
  const machine = lab.machine();
  const { url, user, password, child, done } = await webdav(machine, store);
  const request = { method: 'PUT', headers: { authorization: `Basic ${btoa(`${user}:${password}`)}` } };
  const put = (name: string, body: unknown) =>
    fetch(url + name, { ...request, body, duplex: 'half' } as RequestInit);
  const [old, finished] = [seededBytes(2, MIB), seededBytes(3, MIB)];
  await put('old', old);
  const endless = new ReadableStream({ start: (body) => body.enqueue(seededBytes(4, 2 * MIB)) });
  const cut = put('old', endless).catch(() => 'cut');
  expect((await put('finished', finished)).status).toBe(201);
  child.kill('SIGKILL');
  await done;
  expect(await cut).toBe('cut');
  expect((await machine.ok(['cat', store, '/finished'])).bytes.equals(finished)).toBe(true);
  expect((await lab.machine().ok(['cat', store, '/old'])).bytes.equals(old)).toBe(true);
});
