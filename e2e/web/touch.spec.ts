import type { CDPSession, Locator } from '@playwright/test';
import { expect, expectAccessible, test } from './support/test.ts';

/** Puts a finger on the middle of `target`, moves it sideways, and lifts it. */
async function swipe(devtools: CDPSession, target: Locator, pixels: number): Promise<void> {
  const { x, y } = await target.evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return { x: (left + right) / 2, y: (top + bottom) / 2 };
  });
  await devtools.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [{ x, y }] });
  await devtools.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: [{ x: x + pixels, y }] });
  await devtools.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
}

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
