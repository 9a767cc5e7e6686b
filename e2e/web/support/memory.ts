import { execFile } from 'node:child_process';
import type { Browser } from '@playwright/test';

/** Samples the browser's processes. The function that it gives stops that, and tells the most bytes that any one held. */
export async function watchMemory(browser: Browser, type?: 'renderer'): Promise<() => number> {
  const devtools = await browser.newBrowserCDPSession();
  const { processInfo } = await devtools.send('SystemInfo.getProcessInfo');
  const ids = processInfo.filter((info) => !type || info.type === type).map(({ id }) => id);
  let peak = 0;
  const timer = setInterval(() => {
    execFile('ps', ['-o', 'rss=', '-p', ids.join()], (_, sizes) => {
      peak = Math.max(peak, ...sizes.split('\n').map((kib) => Number(kib) * 1024));
    });
  }, 500).unref();
  return () => {
    clearInterval(timer);
    if (peak === 0) throw new Error('The browser’s memory could not be read.');
    return peak;
  };
}
