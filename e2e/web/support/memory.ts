import { execFile } from 'node:child_process';

/** A DevTools session with the whole browser, from either driver. */
interface Devtools {
  send(method: 'SystemInfo.getProcessInfo'): Promise<{ processInfo: { id: number; type: string }[] }>;
}

/** Samples the browser's processes. The function that it gives stops that, and tells the most bytes that any one held. */
export async function watchMemory(devtools: Devtools, type?: 'renderer'): Promise<() => number> {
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
