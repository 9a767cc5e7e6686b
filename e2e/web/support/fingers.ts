import type { CDPSession, Locator } from '@playwright/test';

async function middleOf(target: Locator): Promise<{ x: number; y: number }> {
  await target.waitFor();
  return target.evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return { x: (left + right) / 2, y: (top + bottom) / 2 };
  });
}

/** Puts a finger on the middle of `target`, moves it sideways, and lifts it. */
export async function swipe(devtools: CDPSession, target: Locator, pixels: number): Promise<void> {
  const { x, y } = await middleOf(target);
  await devtools.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [{ x, y }] });
  await devtools.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: [{ x: x + pixels, y }] });
  await devtools.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
}

/** Rests a finger on the middle of `target` until `done` resolves. */
export async function hold(devtools: CDPSession, target: Locator, done: () => Promise<void>): Promise<void> {
  await devtools.send('Input.dispatchTouchEvent', {
    type: 'touchStart',
    touchPoints: [await middleOf(target)],
  });
  await done();
  await devtools.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
}
