import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from '@playwright/test';
import sharp from 'sharp';
import { KIB, MIB, sha256, waitFor } from '../support/index.ts';
import { ffmpeg } from './support/sample.ts';
import { expect, expectAccessible, hashOf, NETWORK_ERROR, test } from './support/test.ts';
import { editVolume } from './support/world.ts';

const sizeOf = (image: Locator) =>
  image.evaluate(({ naturalWidth, naturalHeight }: HTMLImageElement) => [naturalWidth, naturalHeight]);

test('the gallery shows upright thumbnails, and pictures step to the next', async ({
  page,
  drive,
  sample,
}) => {
  await drive.unlock(sample.site, sample.key);
  await drive.open('Photos');
  await drive.button('Gallery').click();
  await expect.poll(() => sizeOf(drive.row('turned.jpg').locator('img'))).toEqual([128, 256]);
  await expect(drive.row('broken.jpg').locator('img')).toHaveCount(0);
  await expectAccessible(page);

  await drive.open('turned.jpg');
  await expect.poll(() => sizeOf(drive.dialog.getByRole('img', { name: 'turned.jpg' }))).toEqual([300, 600]);
  await expectAccessible(page);
  await drive.button('Next').click();
  await expect.poll(() => sizeOf(drive.dialog.getByRole('img', { name: 'wide.png' }))).toEqual([600, 300]);
  await drive.button('Previous').click();
  await drive.button('Previous').click();
  await expect(drive.dialog).toContainText('This browser cannot read this format.');
  await page.goBack();
  await expect(drive.dialog).toBeHidden();
  await expect(drive.row('wide.png')).toBeVisible();
});

test('previews Markdown, text, code, PDF, video and sound', async ({ page, context, drive, sample }) => {
  const hosts = new Set<string>();
  context.on('request', (request) => /^http/.test(request.url()) && hosts.add(new URL(request.url()).host));
  await drive.unlock(sample.site, sample.key);
  await drive.open('binary.dat');
  await expect(drive.dialog).toContainText('cannot show this kind of file');
  await drive.button('Next').click();
  await expect(drive.dialog.getByRole('heading', { name: 'Trip notes' })).toBeVisible();
  await expect(drive.dialog).toContainText('<b onclick="x">markup</b>');
  await expect(drive.dialog.getByRole('cell', { name: 'Uppsala' })).toBeVisible();
  await expect(drive.dialog.locator('.hljs-number')).toHaveText('42');
  await expect.poll(() => sizeOf(drive.dialog.getByRole('img', { name: 'Ours' }))).toEqual([600, 300]);
  await expect(drive.dialog.locator('img')).toHaveCount(1);
  await expect(drive.dialog.getByRole('link')).toHaveCount(0);
  await expectAccessible(page);

  await drive.button('the plan').click();
  await expect(drive.dialog.locator('pre')).toHaveText('Leave at dawn.');
  await drive.button('Previous').click();
  await expect(drive.dialog.locator('.hljs-string')).toHaveText('"hello"');
  await expectAccessible(page);
  await drive.button('Previous').click();
  const viewer = await waitFor('the PDF viewer', () =>
    page.frames().find((frame) => frame.url().startsWith('chrome-extension://')),
  );
  await expect(viewer.locator('#pagelength')).toHaveText('1');
  await drive.button('Close the preview').click();

  await drive.crumb('Files');
  await drive.open('Media', 'clip.webm');
  expect(await drive.seek(0.9)).toBeCloseTo(9, 0);
  await drive.button('Next').click();
  await expect(page.locator('audio')).toBeVisible();
  expect(await drive.seek(0.5)).toBeCloseTo(5, 0);
  expect([...hosts]).toEqual([new URL(sample.site).host]);
});

test('a seek in a video fetches only what it needs, playing goes on from it, and ranges give the right bytes @desktop', async ({
  page,
  drive,
  world,
}) => {
  const folder = world.folder();
  const path = join(folder, 'film.mp4');
  // Noise neither compresses nor deduplicates.
  const encoding = '-c:v libx264 -preset ultrafast -g 10 -qp 14 -pix_fmt yuv420p'.split(' ');
  ffmpeg('color=gray:size=320x240:rate=10:duration=80,noise=alls=100:allf=t', ...encoding, path);
  const film = readFileSync(path);
  expect(film.length).toBeGreaterThan(60 * MIB);
  const { site, key, simulator } = await world.flickr(folder, { range: true });
  await drive.unlock(site, key);
  await drive.open('film.mp4');
  await drive.seek(0);
  /** The player reads ahead for a while after each seek. */
  const settledBytes = async (): Promise<number> => {
    const before = simulator.stats().bytesDown;
    await page.waitForTimeout(1000);
    return before === simulator.stats().bytesDown ? before : settledBytes();
  };
  let before = await settledBytes();
  expect(before).toBeLessThan(film.length / 2);
  for (const place of [0.9, 0.5]) {
    expect(await drive.seek(place)).toBeCloseTo(80 * place, 0);
    const after = await settledBytes();
    expect(after - before).toBeGreaterThan(0);
    expect(after - before).toBeLessThan(8 * MIB);
    before = after;
  }
  // These steps lead into the part that was held back.
  for (const second of [44, 46, 48]) expect(await drive.seek(second / 80)).toBeCloseTo(second, 0);
  const video = page.locator('video');
  await video.evaluate((media: HTMLVideoElement) => Object.assign(media, { playbackRate: 8 }).play());
  await expect.poll(() => video.evaluate((media: HTMLVideoElement) => media.currentTime)).toBeGreaterThan(58);

  const read = (range: string) =>
    video.evaluate(async ({ src }: HTMLVideoElement, range) => {
      const response = await fetch(src, { headers: { Range: `bytes=${range}` } });
      const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', await response.arrayBuffer()));
      return [response.status, Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('')];
    }, range);
  const edges = [
    [0, 1],
    [256 * KIB - 1, 256 * KIB + 1],
    [256 * KIB, 512 * KIB],
    [15 * MIB + 3, 18 * MIB + 5],
    [film.length - 1, film.length + 99],
  ];
  for (const [start, end] of edges)
    expect(await read(`${start}-${end - 1}`)).toEqual([206, sha256(film.subarray(start, end))]);
  expect(await read('-1000')).toEqual([206, sha256(film.subarray(-1000))]);
});

test('a tall picture zooms, a log has its colours, and Markdown its links without its front matter', async ({
  page,
  drive,
  served,
}) => {
  const tall = sharp({ create: { width: 400, height: 8000, channels: 3, background: '#2a7f6f' } });
  const notes = `---\ntitle: Hidden\n---\n[Down](#über-uns)\n\n${'Words.\n\n'.repeat(80)}## Über uns\n`;
  await editVolume(served.machine, served.store, async (volume) => {
    await volume.writeFile('/1.png', await tall.png().toBuffer());
    await volume.writeFile('/2.log', Buffer.from('\x1b[2K\x1b[1;31mFAIL\x1b[0m <b>\n'));
    await volume.writeFile('/3.md', Buffer.from(notes));
  });
  await drive.unlock(served.url, served.key);
  await drive.open('1.png');
  await drive.button('Zoom in').click();
  await expect(drive.dialog.getByRole('img', { name: '1.png' })).toHaveJSProperty('width', 400);
  await expectAccessible(page);

  await drive.button('Next').click();
  await expect(drive.dialog.locator('[data-ink=ansi-red]')).toHaveText('FAIL');
  await expect(drive.dialog.locator('pre')).toHaveText('FAIL <b>');

  await drive.button('Next').click();
  const heading = drive.dialog.getByRole('heading', { name: 'Über uns' });
  await expect(heading).not.toBeInViewport();
  await drive.button('Down').click();
  await expect(heading).toBeInViewport();
  await expect(drive.dialog).not.toContainText('Hidden');
  expect(page.url()).toBe(served.url);
});

test('a symbolic link opens and downloads what it leads to @desktop', async ({ page, drive, served }) => {
  await editVolume(served.machine, served.store, async (volume) => {
    await volume.symlink('/papers', 'Documents');
    await volume.symlink('/outside', '../elsewhere');
  });
  await drive.unlock(served.url, served.key);
  await drive.open('outside');
  await expect(drive.dialog).toContainText('../elsewhere, which leads to nothing here');
  await page.keyboard.press('Escape');
  await drive.open('papers');
  expect(await hashOf(await drive.download('shortcut'))).toBe(sha256('Leave at dawn.\n'));
  await drive.open('shortcut');
  await expect(drive.dialog.locator('pre')).toHaveText('Leave at dawn.');
});

test('a sound that the store failed plays after Try again @desktop', async ({
  page,
  context,
  drive,
  served,
  expectedErrors,
}) => {
  expectedErrors.push(NETWORK_ERROR);
  const film = join(served.store, '../film.wav');
  ffmpeg('anoisesrc=duration=60', film);
  await served.machine.ok(['put', served.store, film, '/film.wav']);
  await drive.unlock(served.url, served.key);
  await expect(drive.row('film.wav')).toBeVisible();
  await context.route(/store\/image/, (route) => route.abort());
  await drive.open('film.wav');
  await expect(drive.dialog.getByRole('alert')).toContainText('The store cannot be reached');
  await context.unrouteAll();
  await drive.button('Try again', drive.dialog).click();
  expect(await drive.seek(0.5)).toBeCloseTo(30, 0);
  await expect(page.getByRole('alert')).toBeHidden();
});
