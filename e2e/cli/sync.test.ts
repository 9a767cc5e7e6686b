import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { MountLab } from '../mount/support.ts';
import { describeTree, MIB, REPOSITORY, seededBytes, waitFor, writeTree } from '../support/index.ts';
import { newVolume } from './volume.ts';

const treeOf = (folder: string) =>
  Object.fromEntries(Object.entries(describeTree(folder)).filter(([path]) => !path.startsWith('.ffs-sync')));

async function twoDevices() {
  const { box, ffs, key, store } = await newVolume();
  ffs.env.FFS_DEVICE = 'desk';
  const other = box.machine({ FFS_PASSWORD: key, FFS_DEVICE: 'my laptop' });
  return { box, store, key, desk: ffs, laptop: other, a: box.folder('a'), b: box.path('b') };
}

test('commits on two devices both stay on a branch, in a repository that passes git fsck', async () => {
  const { desk, laptop, a, b } = await twoDevices();
  const git = (folder: string, ...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      cwd: folder,
      env: desk.env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  const commit = (folder: string, text: string) => {
    writeTree(folder, { file: text });
    git(folder, 'add', '--all');
    git(folder, 'commit', '--message', text);
  };
  git(a, 'init', '--initial-branch=main');
  commit(a, 'first');
  await desk.ok(['sync', 'store', a, '/repo']);
  await laptop.ok(['sync', 'store', b, '/repo']);
  expect(git(b, 'status', '--porcelain')).toBe('');
  commit(b, 'on the laptop');
  commit(a, 'on the desk');
  await desk.ok(['sync', 'store', a, '/repo']);
  expect((await laptop.ok(['sync', 'store', b, '/repo'])).stdout).toMatch(/ {2}.?file \(conflict my laptop /);
  await desk.ok(['sync', 'store', a, '/repo']);
  expect(treeOf(b)).toEqual(treeOf(a));
  expect(git(a, 'fsck', '--full', '--strict', '--no-dangling')).toBe('');
  expect(git(a, 'branch', '--format=%(refname:short) %(subject)')).toMatch(
    /^main on the desk\nmain-conflict-my-laptop-\S+ on the laptop\n$/,
  );
});

test('kill -9 in an upload and a download, and then a full disk, lose nothing and leave nothing behind', async () => {
  const { desk, laptop, store, a } = await twoDevices();
  const lab = new MountLab();
  onTestFinished(() => lab.remove());
  const disk = await lab.smallDisk('100m');
  const b = join(disk.path, 'b');
  const small = Array.from({ length: 300 }, (_, index) => [
    `d${index % 3}/${index}`,
    seededBytes(index, 2000),
  ]);
  writeTree(a, { ...Object.fromEntries(small), large: seededBytes('large', 20 * MIB) });
  const wanted = treeOf(a);
  const killWhen = async ({ child, done }: ReturnType<typeof desk.start>, isUnderWay: () => boolean) => {
    await waitFor('the sync to be under way', isUnderWay);
    child.kill('SIGKILL');
    expect((await done).status).toBe(null);
  };
  const before = fs.readdirSync(store).length;
  await killWhen(
    desk.start(['sync', 'store', a, '/x', '--watch']),
    () => fs.readdirSync(store).length > before,
  );
  await desk.ok(['sync', 'store', a, '/x']);
  await killWhen(
    laptop.start(['sync', 'store', b, '/x', '--watch']),
    () => fs.existsSync(join(b, 'd2')) && fs.readdirSync(join(b, 'd2')).length > 0,
  );
  await laptop.ok(['sync', 'store', b, '/x']);
  expect(treeOf(b)).toEqual(wanted);

  await disk.resize('24m');
  writeTree(a, { 'd0/0': seededBytes('grown', 6 * MIB), 'd2/2': 'fits' });
  writeTree(b, { 'd1/1': 'edited on the full disk' });
  await desk.ok(['sync', 'store', a, '/x']);
  expect(await laptop.run(['sync', 'store', b, '/x'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/d0\/0: is not fetched.*no space left/),
  });
  expect(await laptop.json(['status', b])).toMatchObject({ failure: '1 path could not be synced.' });
  await desk.ok(['sync', 'store', a, '/x']);
  expect(fs.readFileSync(join(a, 'd1/1'), 'utf8')).toBe('edited on the full disk');
  expect(treeOf(b)).toEqual({ ...treeOf(a), 'd0/0': wanted['d0/0'] });
  await disk.resize('100m');
  await laptop.ok(['sync', 'store', b, '/x']);
  expect(treeOf(b)).toEqual(treeOf(a));
});

test('neither status nor a plain sync takes a folder that is not in step for stored', async () => {
  const { desk, a } = await twoDevices();
  writeTree(a, { large: seededBytes('large', MIB) });
  const first = desk.start(['sync', 'store', a, '/x', '--limit-upload', '1K']);
  await waitFor('the first sync to show', async () =>
    (await desk.run(['status', a])).stdout.includes('large'),
  );
  first.child.kill('SIGKILL');
  await first.done;
  expect(await desk.ok(['sync'])).toMatchObject({
    stdout: 'All but those changes are in the store.\n',
    stderr: expect.stringContaining(`Changes still wait in the synced folder ${a}`),
  });
  const inside = join(a, 'large');
  expect(await Promise.all([desk.run(['sync', a]), desk.run(['status', inside])])).toMatchObject([
    { status: 2, stderr: expect.stringContaining(` ${a} /x" and its usual options`) },
    { status: 2, stderr: expect.stringContaining(`Use "ffs status ${a}"`) },
  ]);
  fs.rmSync(join(a, '.ffs-sync'), { recursive: true });
  expect(await desk.json(['status', 'store'])).toMatchObject({
    folders: [{ folder: a, failure: expect.stringContaining('marker is not there') }],
  });
});

test("the unit's command waits for the store, keeps a second sync out, and stops at a question", async () => {
  const { desk, store, key } = await twoDevices();
  const folder = writeTree(join(desk.home, 'Sync'), { one: '1', two: '2' });
  writeTree(desk.home, { 'ffs/store.password': key });
  const specifiers: Record<string, string> = { i: 'store', h: desk.home, E: desk.home };
  const unit = fs
    .readFileSync(join(REPOSITORY, 'packaging/ffs-sync@.service'), 'utf8')
    .replace(/%(.)/g, (_, letter) => specifiers[letter]);
  const line = (name: string) => new RegExp(`^${name}=(.*)`, 'm').exec(unit)?.[1];
  const script = `export ${line('Environment')}; printf '%s\\n' ${line('ExecStart')}`;
  const [, , ...args] = execFileSync('sh', ['-c', script], { encoding: 'utf8' }).trimEnd().split('\n');

  fs.renameSync(store, `${store}-away`);
  const watch = desk.start([...args, '--json'], { env: { FFS_PASSWORD: undefined } });
  await waitFor('a warning', () => watch.output().includes('tries again'));
  expect(await desk.run(['sync', 'store', folder, '/Sync'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/being synced already/),
  });
  fs.renameSync(`${store}-away`, store);
  await waitFor('the first sync', () => watch.output().includes('"conflicts"'));
  for (const name of ['one', 'two']) fs.rmSync(join(folder, name));
  const { status, stdout, stderr } = await watch.done;
  expect(line('RestartPreventExitStatus')?.split(' ')).toContain(`${status}`);
  expect(stderr).toMatch(/2 of 2 files are gone from .*--yes.*--start-over/);

  const report = JSON.parse(stdout);
  expect(report).toMatchObject({ volume: { added: 2 }, local: { added: 0 }, bytes: 2 });
  const row = /^\| `sync STORE DIR PATH` \|(.*)/m.exec(
    fs.readFileSync(join(REPOSITORY, 'docs/json.md'), 'utf8'),
  );
  expect(Object.keys(report).sort()).toEqual(row?.[1].match(/(?<=`)\w+(?=`)/g)?.sort());
});
