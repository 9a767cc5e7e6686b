// The simulator runs on this process's event loop, so nothing here may touch a mount synchronously.
import { open, readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startSimulator } from '@ffs/flickr-sim';
import { afterAll, expect, test } from 'vitest';
import { PASSWORD, seededBytes, waitFor, writeTree } from '../support/index.ts';
import { createKeyedVolume } from '../support/keyed-volume.ts';
import { MountLab } from './support.ts';

const lab = new MountLab();
afterAll(() => lab.remove());

const flags = ['--cache', '10M'];
const FILES = { 'pinned/a': seededBytes('a', 300_000), 'other/b': seededBytes('b', 300_000) };
const NO_PASSWORD = { env: { FFS_PASSWORD: undefined } };

test('with its disk unplugged a mount works, and then catches up by itself, across a rekey', async () => {
  const [store, path] = [lab.sandbox.path('disk'), lab.folder()];
  const [laptop, desk] = [lab.machine({ FFS_PASSWORD: PASSWORD }), lab.machine()];
  const key = await desk.init(store);
  await desk.ok(['put', store, writeTree(lab.folder(), FILES), '/']);
  const withKey = { env: { FFS_PASSWORD: key } };
  await laptop.ok(['mount', store, path, '--background', ...flags], withKey);
  expect(await laptop.json(['pin', join(path, 'pinned')], NO_PASSWORD)).toEqual({
    pins: [{ path: '/pinned', bytes: 300_000, complete: true }],
  });
  await laptop.ok(['unmount', path]);

  await rename(store, `${store}-away`);
  await laptop.ok(['mount', store, path, '--background', ...flags], withKey);
  expect((await laptop.run(['pin', join(path, 'other')])).status).toBe(4);
  expect((await laptop.ok(['unmount', path])).stderr).toContain('The offline copy is not up to date');

  await laptop.ok(['mount', 'disk', path, '--background', ...flags]);
  expect(await readdir(join(path, 'other'))).toEqual(['b']);
  expect((await readFile(join(path, 'pinned/a'))).equals(FILES['pinned/a'])).toBe(true);
  await expect(readFile(join(path, 'other/b'))).rejects.toMatchObject({ code: 'EIO' });
  const log = await open(join(path, 'log'), 'w');
  await log.write('offline');
  await log.sync();
  const away = await laptop.run(['--json', 'status', store], withKey);
  expect(away.status).toBe(4);
  expect(JSON.parse(away.stdout)).toMatchObject({
    offline: true,
    lastContact: expect.any(String),
    waiting: ['/log'],
    pins: [
      { path: '/other', complete: false },
      { path: '/pinned', complete: true },
    ],
  });

  const rekeyed = await desk.json<{ recoveryKey: string }>(['rekey', `${store}-away`, '--yes'], {
    env: { FFS_NEW_PASSWORD: PASSWORD },
  });
  desk.env.FFS_PASSWORD = rekeyed.recoveryKey;
  await desk.ok(['mkdir', `${store}-away`, '/rekeyed']);
  await rename(`${store}-away`, store);
  await waitFor('the mount to follow', async () => (await readdir(path)).includes('rekeyed'));
  expect(await laptop.json(['unpin', path])).toEqual({ unpinned: ['/other', '/pinned'] });
  await log.write(' and online');
  await log.close();
  await laptop.ok(['unmount', path]);
  expect((await desk.ok(['cat', store, '/log'])).stdout).toBe('offline and online');
});

test('a mount starts while Flickr is silent, claims nothing, and shows the journal of the last', async () => {
  const sim = await startSimulator({});
  try {
    const machine = lab.machine({ ...sim.env, FFS_PASSWORD: await createKeyedVolume('flickr:', sim.env) });
    const first = await lab.mount('flickr:', { machine, flags });
    await writeFile(join(first.path, 'stored'), FILES['other/b']);
    await machine.ok(['sync']);
    for (const on of ['api', 'upload', 'download'] as const) sim.addFault({ on, kind: 'hang' });
    await writeFile(join(first.path, 'waits'), 'synced', { flush: true });
    first.child.kill('SIGKILL');
    await first.done;

    const { path, output, unmount } = await lab.mount('flickr:', { machine, flags, path: first.path });
    expect(output()).toContain('Working offline');
    expect(await readFile(join(path, 'waits'), 'utf8')).toBe('synced');
    expect((await readFile(join(path, 'stored'))).equals(FILES['other/b'])).toBe(true);
    const { stdout } = await machine.ok(['status', path], NO_PASSWORD);
    expect(stdout).toMatch(/\(offline\)\nLast contact +\d.*Waiting +1 change\n +\/waits\n/s);

    sim.clearFaults();
    await unmount();
    expect((await machine.ok(['cat', 'flickr:', '/waits'])).stdout).toBe('synced');
  } finally {
    await sim.close();
  }
});
