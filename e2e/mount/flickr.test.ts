// The simulator runs on this process's event loop, so nothing here may touch a mount synchronously.
import { open, readdir, readFile, rename, statfs, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startSimulator } from '@ffs/flickr-sim';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { MIB, seededBytes, waitFor, writeTree } from '../support/index.ts';
import { createKeyedVolume } from '../support/keyed-volume.ts';
import { MountLab, shell } from './support.ts';

const lab = new MountLab();
let sim: Awaited<ReturnType<typeof startSimulator>>;
let key: string;

const machine = (env: NodeJS.ProcessEnv = {}) => lab.machine({ ...sim.env, FFS_PASSWORD: key, ...env });
const mount = (flags: string[] = [], on = machine()) => lab.mount('flickr:', { machine: on, flags });
const cat = async (path: string) => (await machine().ok(['cat', 'flickr:', path])).bytes;

beforeAll(async () => {
  sim = await startSimulator({});
  key = await createKeyedVolume('flickr:', sim.env);
});
afterEach(() => {
  sim.clearFaults();
  sim.configure({ uploadDelayMs: 0, range: false });
});
afterAll(async () => {
  await lab.remove();
  await sim.close();
});

test('on a slow store, many small changes share a few uploads and the unmount waits for them', async () => {
  const slow = await mount();
  sim.configure({ uploadDelayMs: 1000 });
  sim.resetStats();
  const started = Date.now();
  await shell(slow.path, 'mkdir small; for i in $(seq 1000); do echo "file $i" > small/$i; done');
  for (let round = 1; round <= 100; round++) {
    await writeFile(join(slow.path, 'small/a.tmp'), `content ${round}`, { flush: true });
    await rename(join(slow.path, 'small/a.tmp'), join(slow.path, 'small/a'));
  }
  const data = seededBytes('copied', MIB);
  await writeFile(join(slow.path, 'copied'), data);
  const commitIntervals = Math.floor((Date.now() - started) / 10_000);
  await slow.unmount();
  expect(sim.stats().uploads).toBeLessThanOrEqual(3 + commitIntervals);

  const other = await mount();
  const names = await readdir(join(other.path, 'small'));
  expect([names.length, names.includes('a.tmp')]).toEqual([1001, false]);
  expect(await shell(other.path, 'cat small/1000 small/a')).toBe('file 1000\ncontent 100');
  expect((await readFile(join(other.path, 'copied'))).equals(data)).toBe(true);
  expect((await statfs(other.path)).bavail).toBeGreaterThan(0);
  await other.unmount();
});

test('work goes on while uploads fail; status shows it, and sync publishes it later', async () => {
  const offline = await mount([], machine({ FFS_RETRY_SECONDS: '0.1' }));
  const pending = async () =>
    (await offline.machine.json<{ pendingBytes: number }>(['status', 'flickr:'])).pendingBytes;
  sim.addFault({ on: 'upload', kind: '500' });
  const data = seededBytes('offline', 2 * MIB);
  await writeFile(join(offline.path, 'offline'), data, { flush: true });
  expect((await offline.machine.run(['sync'])).status).toBe(4);
  expect(await pending()).toBeGreaterThanOrEqual(data.length);

  sim.clearFaults();
  await offline.machine.ok(['sync', 'flickr:'], { env: { FFS_PASSWORD: undefined } });
  expect(await pending()).toBe(0);
  expect((await cat('/offline')).equals(data)).toBe(true);

  sim.addFault({ on: 'upload', kind: 'hang' });
  await writeFile(join(offline.path, 'interrupted'), 'never fsynced');
  offline.child.kill('SIGINT');
  await waitFor('the last upload', () => offline.output().includes('Ctrl-C stops waiting'));
  offline.child.kill('SIGINT');
  expect(await offline.done).toMatchObject({ status: 1, stderr: expect.stringMatching(/safe in.*ffs sync/) });
  sim.clearFaults();
  await offline.machine.ok(['sync', 'flickr:']);
  expect(`${await cat('/interrupted')}`).toBe('never fsynced');
});

test('reads fetch little more than they need, and the disk cache spares a second download', async () => {
  const data = seededBytes('large', 24 * MIB);
  await machine().ok(['put', 'flickr:', writeTree(lab.folder(), { large: data }), '/']);
  sim.configure({ range: true });
  const cache = lab.machine().env.XDG_CACHE_HOME ?? '';
  const downloaded = async (script: string) => {
    const reader = await mount(['--cache', '100M', '--read-only']);
    sim.resetStats();
    await shell(reader.path, script);
    await reader.unmount();
    return sim.stats().bytesDown;
  };
  const backwards =
    'for i in $(seq 23 -2 1); do dd if=large of=/dev/null bs=4k skip=$((i * 256 + 8)) count=1; done';
  expect(await downloaded(backwards)).toBeLessThan(1.5 * 12 * (MIB / 4));
  expect(await downloaded('cat large > /dev/null')).toBeGreaterThan(20 * MIB);
  expect(await downloaded('cat large > /dev/null')).toBeLessThan(MIB);
  const cached = await readdir(join(cache, 'ffs/images'), { recursive: true, withFileTypes: true });
  for (const file of cached.filter((entry) => entry.isFile())) {
    expect((await readFile(join(file.parentPath, file.name))).includes(data.subarray(MIB, MIB + 32))).toBe(
      false,
    );
  }
});

test('two mounts edit different files, then the same one, and end equal with both versions', async () => {
  await machine().ok([
    'put',
    'flickr:',
    writeTree(lab.folder(), { 'both.txt': 'base', 'old/moved': 'moved' }),
    '/team',
  ]);
  const mounts = [await mount(['--subdir', '/team']), await mount(['--subdir', '/team'])];
  const [first, second] = mounts;
  const treeOf = ({ path }: { path: string }) => shell(path, 'grep -r "" . | sort').catch(() => 'changing');
  const converge = async (lines: number) => {
    for (const { machine } of mounts) await machine.ok(['sync']);
    return waitFor('the mounts to agree', async () => {
      const [one, other] = await Promise.all(mounts.map(treeOf));
      return one === other && one.split('\n').length === lines ? one : undefined;
    });
  };

  expect(await treeOf(second)).toBe('./both.txt:base\n./old/moved:moved');
  const heldOpen = await open(join(second.path, 'both.txt'));
  await shell(first.path, 'echo one > first; mv old new; printf BASE 1<> both.txt');
  await shell(second.path, 'echo two > second');
  expect(await converge(4)).toBe('./both.txt:BASE\n./first:one\n./new/moved:moved\n./second:two');
  expect(`${await heldOpen.readFile().finally(() => heldOpen.close())}`).toBe('base');

  // With uploads held back, neither can have seen the other's edit.
  sim.addFault({ on: 'upload', kind: '429' });
  await shell(first.path, 'echo "from first" > both.txt');
  await shell(second.path, 'echo "from second" > both.txt');
  sim.clearFaults();
  const versions = (await converge(5)).split('\n').filter((line) => line.startsWith('./both'));
  expect(versions.map((line) => line.split(':').at(-1)).sort()).toEqual(['from first', 'from second']);
  for (const one of mounts) await one.unmount();
});
