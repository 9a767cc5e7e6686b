// A POSIX name is any bytes. In a string, each byte that is no part of a UTF-8 character stands as the lone
// surrogate U+DC00 + byte, as in Python. No real text holds one, so every name has exactly one string.

import { concat, utf8 } from './bytes.ts';

const STRAY_BASE = 0xdc00;
const SURROGATE = /[\ud800-\udfff]/;
const LONE_SURROGATE = /\p{Surrogate}/u;
const STRAY_BYTE = /([\udc80-\udcff])/u;
const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Whether it is plain text, with no stray byte. */
export function isWellFormed(text: string): boolean {
  return !SURROGATE.test(text) || !LONE_SURROGATE.test(text);
}

/** The bytes of a name, a path or a link's target. */
export function nameToBytes(name: string): Uint8Array {
  if (isWellFormed(name)) return utf8(name);
  const parts = name.split(STRAY_BYTE);
  return concat(
    parts.map((part, i) => (i % 2 ? Uint8Array.of(part.charCodeAt(0) - STRAY_BASE) : utf8(part))),
  );
}

function decoded(bytes: Uint8Array): string | undefined {
  try {
    return decoder.decode(bytes);
  } catch {
    return undefined;
  }
}

/** The string that stands for these bytes, whether or not they are UTF-8. */
export function nameFromBytes(bytes: Uint8Array): string {
  const whole = decoded(bytes);
  if (whole !== undefined) return whole;
  let name = '';
  for (let at = 0; at < bytes.length; ) {
    const first = bytes[at];
    const length = first < 0xc0 ? 1 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    const character = decoded(bytes.subarray(at, at + length));
    name += character ?? String.fromCharCode(STRAY_BASE + first);
    at += character === undefined ? 1 : length;
  }
  return name;
}

/** False for a string that no bytes give: it has another lone surrogate, or spells out a whole character. */
export function standsForBytes(name: string): boolean {
  return isWellFormed(name) || nameFromBytes(nameToBytes(name)) === name;
}
