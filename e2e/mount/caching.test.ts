import fs from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { waitFor } from '../support/index.ts';
import { errnoOf, MountLab } from './support.ts';

const lab = new MountLab();
afterAll(() => lab.remove());

test('a write with O_SYNC or O_DSYNC survives a crash', async () => {
  const store = await lab.store();
  const { O_WRONLY, O_CREAT, O_DSYNC } = fs.constants;
  const mount = await lab.mount(store);
  const descriptor = fs.openSync(join(mount.path, 'log'), O_WRONLY | O_CREAT | O_DSYNC);
  fs.writeSync(descriptor, 'acknowledged');
  mount.child.kill('SIGKILL');
  await mount.done;
  errnoOf(() => fs.closeSync(descriptor));
  expect((await mount.machine.ok(['cat', store, '/log'])).stdout).toBe('acknowledged');
});

test('a log that another device moves loses no line while it is read under its new name', async () => {
  const store = await lab.store();
  const other = lab.machine();
  await other.ok(['put', store, '-', '/log'], { input: Buffer.from('1') });
  const mount = await lab.mount(store);
  const writer = fs.openSync(join(mount.path, 'log'), 'a');
  await other.ok(['mv', store, '/log', '/moved']);
  await waitFor('the move', () => fs.readdirSync(mount.path).includes('moved'));
  const reader = fs.openSync(join(mount.path, 'moved'), 'r');
  for (const line of '234') {
    fs.writeSync(writer, line);
    fs.fstatSync(reader);
  }
  for (const descriptor of [writer, reader]) fs.closeSync(descriptor);
  await mount.unmount();
  expect((await other.ok(['cat', store, '/log'])).stdout).toBe('1234');
});
