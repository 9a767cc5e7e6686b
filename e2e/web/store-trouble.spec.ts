import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { Editor } from './support/editor.ts';
import { ffmpeg } from './support/sample.ts';
import { test as base, expect, expectAccessible, NETWORK_ERROR } from './support/test.ts';
import { UnsteadyServer } from './support/unsteady.ts';

const test = base.extend<{ server: UnsteadyServer; editor: Editor }>({
  server: async ({ world, expectedErrors }, use) => {
    expectedErrors.push(NETWORK_ERROR);
    await use(await UnsteadyServer.with(world, { 'a.txt': 'a' }));
  },
  editor: ({ page, world }, use) => use(new Editor(page, world)),
});

const poll = (page: Page) => page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));

test('a player and the first page say that the server is paused, and go on with it @desktop', async ({
  page,
  context,
  world,
  server,
  editor,
}) => {
  const sound = join(world.folder(), 'noise.wav');
  ffmpeg('anoisesrc=duration=60', sound);
  await server.machine.ok(['put', server.store, sound, '/noise.wav']);
  await editor.unlock(server.url, server.key);
  await editor.row('noise.wav').waitFor();
  await expect.poll(() => page.evaluate(async () => Boolean(await caches.match('./')))).toBe(true);
  const locked = new Editor(await context.newPage(), world);
  await locked.page.goto(server.url);
  await locked.button('Unlock').waitFor();

  server.signal('SIGSTOP');
  await editor.open('noise.wav');
  await locked.submitPassword(server.key);
  const late = await context.newPage();
  await late.goto(server.url);
  await expect(late.getByRole('heading')).toHaveText('The server is not answering');
  await expect(locked.page.getByText('The store is not answering')).toBeVisible();
  await expect(editor.dialog).toContainText('The store is not answering');
  await editor.button('Try again', editor.dialog).click();

  server.signal('SIGCONT');
  expect(await editor.seek(0.5)).toBeCloseTo(30, 0);
  await expect(editor.dialog).not.toContainText('not answering');
  await locked.enter();
  await expect(late.getByRole('heading')).toHaveText('Unlock your files');
});

test('a rekey elsewhere is named, and a change from before the next unlock is kept @desktop', async ({
  page,
  server,
  editor,
}) => {
  await editor.unlock(server.url, server.key);
  await editor.row('a.txt').waitFor();
  server.line = 'stuck';
  await editor.mkdir('made');
  await expect.poll(() => server.spoilt).toBe(1);
  const rekey = ['rekey', server.store, '--yes', '--generate-password'];
  const { recoveryKey } = await server.machine.json<{ recoveryKey: string }>(rekey);
  server.line = 'good';
  await editor.button('Try again').click();
  await expect(editor.unstored).toContainText('This volume has been rekeyed');
  await expectAccessible(page);

  await editor.button('Unlock again').click();
  await editor.button('Lock anyway').click();
  await expect(page.getByText('only the new password')).toBeVisible();
  await editor.submitPassword(recoveryKey);
  await editor.enter();
  await editor.finishTransfers();
  const listing = await server.machine.ok(['ls', server.store], { env: { FFS_PASSWORD: recoveryKey } });
  expect(listing.stdout).toMatch(/a\.txt.*made/s);
});

test('a rollback is named until the images are back, or the older state is opened @desktop', async ({
  page,
  world,
  server,
  editor,
}) => {
  const copy = (from: string, to: string) => {
    rmSync(to, { recursive: true });
    cpSync(from, to, { recursive: true, preserveTimestamps: true });
  };
  const [older, newer] = [world.folder(), world.folder()];
  const notice = page.getByRole('alert').filter({ hasText: 'The store has gone back in time' });
  const untilNoticed = (count: number) =>
    expect.poll(() => poll(page).then(() => notice.count())).toBe(count);
  copy(server.store, older);
  await editor.unlock(server.url, server.key);
  await editor.mkdir('lost');
  await editor.saved();
  copy(server.store, newer);

  copy(older, server.store);
  await untilNoticed(1);
  copy(newer, server.store);
  await untilNoticed(0);

  server.line = 'stuck';
  await editor.mkdir('pending');
  await expect.poll(() => server.spoilt).toBe(1);
  copy(older, server.store);
  server.line = 'good';
  await editor.button('Try again').click();
  await editor.button('Unlock again', notice).click();
  await editor.button('Lock anyway').click();
  await editor.submitPassword(server.key);
  await editor.enter();
  await editor.finishTransfers();
  await editor.mkdir('next');
  await editor.saved();
  expect(await server.tree()).toMatchObject({ 'a.txt': 'a', 'pending/': '', 'next/': '' });
});
