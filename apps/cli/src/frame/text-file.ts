import { createReadStream } from 'node:fs';
import { FfsError } from '@ffs/core';
import { systemReason } from './exit.ts';
import { quote } from './quote.ts';
import { formatSize } from './units.ts';

/** Reads a file that a person typed: UTF-8, or UTF-16 with a byte order mark. One mark is dropped. */
export async function readTextFile(path: string, role: string, maxBytes: number): Promise<string> {
  const refuse = (reason: string) =>
    new FfsError('usage', `Cannot use ${quote(path)} as the ${role}: ${reason}.`);
  const pieces: Buffer[] = [];
  let length = 0;
  try {
    for await (const piece of createReadStream(path)) {
      pieces.push(piece);
      length += piece.length;
      if (length > maxBytes) break;
    }
  } catch (error) {
    throw refuse(systemReason(error as Error));
  }
  if (length > maxBytes) throw refuse(`it is larger than ${formatSize(maxBytes)}`);
  const text = decodeText(Buffer.concat(pieces));
  if (text === undefined || text.includes('\0')) throw refuse('it is not UTF-8 text. Save it as UTF-8');
  return text;
}

/** Undefined unless the bytes are such text. */
export function decodeText(bytes: Buffer): string | undefined {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
