import { type Files, hasCode, type Volume } from '@ffs/core';
import { decodeText } from '../preview/text.ts';
import { toEntry } from './browse.ts';
import { stampsOf } from './steps/shown.ts';
import type { Entry } from './types.ts';

const COMPARED_BYTES = 256 << 10;
const EXCERPT_LINES = 8;
const LINE_CHARACTERS = 200;

export interface Side {
  entry: Entry;
  /** A text from just before where the sides differ, a folder's first names, or a link's target. */
  excerpt?: string;
}

export interface Conflict {
  copy: Side;
  /** The path that the copy would have had, if that is known, and what is there. */
  original?: string;
  current?: Side;
  /** For the edit that resolves it. */
  shown: string[];
}

async function linesOf(files: Files, { path, kind, size, target }: Entry): Promise<string[] | undefined> {
  if (kind === 'symlink') return [`→ ${target}`];
  if (kind === 'directory') {
    const names: string[] = [];
    for await (const { name } of files.list(path)) if (names.push(name) > EXCERPT_LINES) break;
    return names;
  }
  const pieces: BlobPart[] = [];
  for await (const piece of files.read(path, { end: Math.min(size, COMPARED_BYTES) }))
    pieces.push(piece.slice());
  return decodeText(new Uint8Array(await new Blob(pieces).arrayBuffer()))?.split(/\r?\n/);
}

function excerptOf(lines: string[], others: string[] | undefined): string {
  const differing = others ? lines.findIndex((line, index) => line !== others[index]) : 0;
  const from = Math.max(0, (differing < 0 ? lines.length : differing) - 1);
  const shown = lines.slice(from, from + EXCERPT_LINES).map((line) => line.slice(0, LINE_CHARACTERS));
  return [...(from > 0 ? ['…'] : []), ...shown, ...(lines.length > from + EXCERPT_LINES ? ['…'] : [])].join(
    '\n',
  );
}

/** Both sides of a conflict, or null if its copy has gone meanwhile. */
export async function conflictAt(files: Volume, path: string): Promise<Conflict | null> {
  async function look(path: string) {
    const stat = await files.stat(path);
    if (!stat) return undefined;
    const entry = toEntry(stat, { path });
    // A side that is damaged can still be given up for the other.
    const lines = await linesOf(files, entry).catch((error) =>
      hasCode(error, 'damaged') ? ['(This one is damaged, and cannot be read.)'] : Promise.reject(error),
    );
    return { entry, lines };
  }
  const copy = await look(path);
  if (!copy) return null;
  const original = await files.originalOf?.(path);
  const shown = await stampsOf(files, original === undefined ? [path] : [path, original]);
  const current = original === undefined ? undefined : await look(original);
  const sideOf = ({ entry, lines }: NonNullable<typeof copy>, other: typeof current): Side => ({
    entry,
    excerpt: lines && excerptOf(lines, other?.lines),
  });
  return { copy: sideOf(copy, current), original, current: current && sideOf(current, copy), shown };
}
