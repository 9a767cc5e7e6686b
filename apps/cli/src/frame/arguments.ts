import { readFileSync } from 'node:fs';
import { nameFromBytes } from '@ffs/core';

/** Node turns bytes that are not UTF-8 into U+FFFD. Linux still has the arguments as they were given. */
export function exactArguments(): string[] {
  const given = process.argv.slice(2);
  if (process.platform !== 'linux' || !given.some((text) => text.includes('\ufffd'))) return given;
  try {
    const bytes = readFileSync('/proc/self/cmdline');
    const own = (text: string) => text.split('\0').slice(-given.length - 1, -1);
    return own(bytes.toString()).join('\0') === given.join('\0') ? own(nameFromBytes(bytes)) : given;
  } catch {
    return given;
  }
}
