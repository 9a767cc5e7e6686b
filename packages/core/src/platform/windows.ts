// What Windows asks of names, paths and renames. The functions are the same on every system, so any can test them.
import { win32 } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isWellFormed } from '../byte-names.ts';

export const onWindows = process.platform === 'win32';

/** A flag for `open`, which Node does not name: the file is shared with no other handle. */
export const O_UNSHARED = 0x10000000;

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it refuses
const FORBIDDEN = /[\0-\x1f<>:"\\|?*]/;
const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)/i;
const RETRY_DELAYS_MS = [10, 30, 100, 300, 600];

/** Why Windows would refuse a name, or take it for another file, a stream or a device. */
export function windowsNameFlaw(name: string): string | undefined {
  const [character] = FORBIDDEN.exec(name) ?? [];
  if (character) return `Windows allows no ${character < ' ' ? 'control character' : character} in a name`;
  if (/[. ]$/.test(name)) return 'Windows allows no dot or space at the end of a name';
  if (DEVICE.test(name)) return 'Windows keeps this name for a device';
  return isWellFormed(name) ? undefined : 'Windows allows no name that is not Unicode';
}

/** The same path with `/` between its names, as `C:/a` or `//host/share/a`. */
export function windowsPath(path: string): string {
  // `C:a` starts at that drive's working directory.
  const rooted = /^[a-z]:(?![\\/])/i.test(path) ? win32.resolve(path) : path;
  return rooted
    .replaceAll('\\', '/')
    .replace(/^\/\/\?\/UNC\//i, '//')
    .replace(/^\/\/\?\/(?=[a-z]:)/i, '');
}

/** Windows refuses a rename while a virus scanner, an indexer or a reader has either file open. */
function isHeld(error: unknown): boolean {
  const { syscall, code = '' } = error as NodeJS.ErrnoException;
  return syscall !== undefined && ['EPERM', 'EACCES', 'EBUSY'].includes(code);
}

/** Tries for about a second. */
export async function onceReleased(rename: () => Promise<void>, mayBeHeld = onWindows): Promise<void> {
  for (const delay of mayBeHeld ? RETRY_DELAYS_MS : []) {
    try {
      return await rename();
    } catch (error) {
      if (!isHeld(error)) throw error;
      await sleep(delay);
    }
  }
  return rename();
}

export function onceReleasedSync(rename: () => void, mayBeHeld = onWindows): void {
  for (const delay of mayBeHeld ? RETRY_DELAYS_MS : []) {
    try {
      rename();
      return;
    } catch (error) {
      if (!isHeld(error)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delay);
    }
  }
  rename();
}
