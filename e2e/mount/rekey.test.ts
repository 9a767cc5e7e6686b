// The simulator runs on this process's event loop, so nothing here may touch a mount synchronously.
import { cp, mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startSimulator } from '@ffs/flickr-sim';
import { afterAll, expect, test } from 'vitest';
import { type Machine, waitFor } from '../support/index.ts';
import { createKeyedVolume } from '../support/keyed-volume.ts';
import { type Mounted, MountLab } from './support.ts';

const lab = new MountLab();
afterAll(() => lab.remove());

const CONTENT = 'acknowledged by fsync. '.repeat(500);

/** Writes and syncs a file before the mount's next poll can tell it what has happened meanwhile. */
async function writeAfter(mounted: Mounted, event: () => Promise<unknown>): Promise<void> {
  await writeFile(join(mounted.path, 'before'), CONTENT, { flush: true });
  mounted.child.kill('SIGSTOP');
  await event().finally(() => mounted.child.kill('SIGCONT'));
}

async function rekeyFrom(machine: Machine, store: string): Promise<string> {
  const { stdout } = await machine.ok(['rekey', store, '--generate-password', '--yes', '--json']);
  return JSON.parse(stdout).recoveryKey;
}

async function expectCarriedOver(store: string, machine: Machine, other: Machine) {
  const mounted = await lab.mount(store, { machine });
  let key = '';
  await writeAfter(mounted, async () => {
    key = await rekeyFrom(other, store);
  });
  const late = await writeFile(join(mounted.path, 'after'), CONTENT, { flush: true }).then(
    () => ['after'],
    () => [],
  );
  await machine.run(['unmount', mounted.path]);
  await mounted.done;
  const env = { FFS_PASSWORD: key };
  await machine.ok(['sync', store], { env });
  for (const name of ['before', ...late])
    expect((await other.ok(['cat', store, `/${name}`], { env })).stdout).toBe(CONTENT);
}

test('what a paused mount has synced reaches the volume that a rekey made in a folder', async () => {
  await expectCarriedOver(await lab.store(), lab.machine(), lab.machine());
});

test('the same on Flickr', async () => {
  const sim = await startSimulator({});
  try {
    const env = { ...sim.env, FFS_PASSWORD: await createKeyedVolume('flickr:', sim.env) };
    await expectCarriedOver('flickr:', lab.machine(env), lab.machine(env));
  } finally {
    await sim.close();
  }
});

test('a mount across a rollback stores nothing, and its journal is published once that is accepted', async () => {
  const [store, backup, machine] = [await lab.store(), lab.folder(), lab.machine()];
  await cp(store, backup, { recursive: true });
  for (let i = 0; i < 3; i++) await machine.ok(['mkdir', store, `/lost ${i}`]);
  const mounted = await lab.mount(store, { machine });
  await writeAfter(mounted, async () => {
    await rm(store, { recursive: true });
    await mkdir(store);
    await cp(backup, store, { recursive: true });
  });
  const unmount = await machine.run(['unmount', mounted.path]);
  expect([unmount.status, unmount.stderr]).toEqual([5, expect.stringContaining('rolled back')]);
  await mounted.done;
  expect((await machine.run(['sync', store])).status).toBe(5);
  await machine.ok(['sync', store, '--accept-rollback']);
  expect((await lab.machine().ok(['cat', store, '/before'])).stdout).toBe(CONTENT);
});

test('a mount that was told to accept a rollback accepts no later one', async () => {
  const [store, backup, machine] = [await lab.store(), lab.folder(), lab.machine()];
  await cp(store, backup, { recursive: true });
  const mounted = await lab.mount(store, { machine, flags: ['--accept-rollback', '--cache', '64M'] });
  await writeAfter(mounted, async () => {
    await machine.ok(['ls', store], { env: { FFS_PASSWORD: await rekeyFrom(lab.machine(), store) } });
    await rm(store, { recursive: true });
    await cp(backup, store, { recursive: true });
  });
  await waitFor('its attempt to follow the rekey', () => mounted.output().includes('to before a rekey'));
  expect((await machine.run(['mkdir', store, '/under the old keys'])).status).toBe(5);
});
