import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';

/** A DevTools session with the whole browser, from either driver. */
interface Devtools {
  send(method: 'SystemInfo.getProcessInfo'): Promise<{ processInfo: { id: number; type: string }[] }>;
}

/** The most KiB that one of these processes holds, with the pages of the browser's own program. */
const resident = (ids: number[]) =>
  new Promise<number>((resolve) =>
    execFile('ps', ['-o', 'rss=', '-p', ids.join()], (_, sizes) =>
      resolve(Math.max(...sizes.split('\n').map(Number))),
    ),
  );

/** The same without the program and other mapped files, which all tabs share. It needs Linux. */
export async function allocated(ids: number[]): Promise<number> {
  const kibOf = async (id: number) => {
    const status = await readFile(`/proc/${id}/status`, 'utf8').catch(() => '');
    const sizes = [...status.matchAll(/^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm)];
    return sizes.reduce((sum, [, kib]) => sum + Number(kib), 0);
  };
  return Math.max(...(await Promise.all(ids.map(kibOf))));
}

/** Samples the browser's processes. The function that it gives stops that, and tells the most bytes that any one held. */
export async function watchMemory(
  devtools: Devtools,
  type?: 'renderer',
  kibOf = resident,
): Promise<() => number> {
  const { processInfo } = await devtools.send('SystemInfo.getProcessInfo');
  const ids = processInfo.filter((info) => !type || info.type === type).map(({ id }) => id);
  let peak = 0;
  const timer = setInterval(async () => {
    const most = await kibOf(ids);
    peak = Math.max(peak, most * 1024);
  }, 500).unref();
  return () => {
    clearInterval(timer);
    if (peak === 0) throw new Error('The browser’s memory could not be read.');
    return peak;
  };
}
