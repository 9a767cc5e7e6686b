import type { Locator } from '@playwright/test';
import { hold, swipe } from './support/fingers.ts';
import { expect, expectAccessible, test } from './support/test.ts';
import { editVolume } from './support/world.ts';

test('a finger opens, swipes between pictures, and selects @touch', async ({ page, drive, served }) => {
  const devtools = await page.context().newCDPSession(page);
  await drive.unlock(served.url, served.key);
  await drive.row('Photos').tap();
  await drive.row('turned.jpg').tap();
  await swipe(devtools, drive.dialog.getByRole('img', { name: 'turned.jpg' }), -120);
  await swipe(devtools, drive.dialog.getByRole('img', { name: 'wide.png' }), 120);
  await expect(drive.dialog.getByRole('img', { name: 'turned.jpg' })).toBeVisible();
  await drive.button('Close the preview').tap();

  await drive.row('wide.png').getByRole('checkbox').tap();
  await expect(page.getByText('1 selected')).toBeVisible();
  await expectAccessible(page);
  await drive.button('Clear the selection').tap();

  await drive.button('Gallery').tap();
  // This is what Android sends for a long press.
  await drive.row('wide.png').dispatchEvent('contextmenu');
  await drive.row('turned.jpg').tap();
  await expect(page.getByText('2 selected')).toBeVisible();
  await expectAccessible(page);
  await drive.button('Delete').tap();
  await expect(drive.row('wide.png')).toBeHidden();
  await expectAccessible(page);
  await drive.button('Undo').tap();
  await expect(drive.row('wide.png')).toBeVisible();
});

const heightOf = async (target: Locator) => (await target.boundingBox())?.height ?? 0;

test('it is usable at 320 px, and on its side @touch', async ({ page, drive, served }) => {
  const long = 'Quarterly report of the northern office, draft';
  const row = (cell: string) => `|${` ${cell} |`.repeat(9)}\n`;
  await editVolume(served.machine, served.store, async (volume) => {
    const table = Buffer.from(row('Heading') + row('---') + row('Uppsala'));
    for (const number of [1, 2]) await volume.writeFile(`/Media/${long} ${number}.md`, table);
  });
  await page.setViewportSize({ width: 320, height: 568 });
  // iOS sends none.
  await page.addInitScript(() => addEventListener('contextmenu', (event) => event.stopPropagation(), true));
  const devtools = await page.context().newCDPSession(page);
  await drive.unlock(served.url, served.key);
  await drive.row('Media').tap();
  const end = drive.row(`${long} 2.md`).locator('.name span').last();
  await expect(end).toContainText('draft 2.md');
  await expect(end).toBeInViewport({ ratio: 1 });
  expect(await end.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);

  await drive.row('clip.webm').tap();
  await swipe(devtools, page.locator('video'), -120);
  expect(await heightOf(drive.dialog.getByRole('cell').first())).toBeLessThan(50);
  await expectAccessible(page);
  await drive.button('Close the preview').tap();

  await drive.button('Gallery').tap();
  const selected = page.getByText('1 selected');
  await hold(devtools, drive.row('clip.webm'), () => selected.waitFor());
  await expectAccessible(page);
  expect(await selected.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);

  await page.setViewportSize({ width: 568, height: 320 });
  await expect.poll(() => heightOf(page.getByRole('grid'))).toBeGreaterThan(200);
  await expect(drive.button('Media')).toBeInViewport({ ratio: 0.95 });
  await expectAccessible(page);
});
