import { addressOf, BLOCK_BYTES } from '../blocks/ref.ts';
import { KIB } from '../bytes.ts';
import { sumOf } from '../collections.ts';
import { HOLE_BYTES, LEAST_CHUNK_BYTES } from './chunker.ts';
import { type Dirty, isDirty, type Piece } from './overlay.ts';

// A small write is stored by itself, as a loose piece. A group is a chunk with the loose pieces in it and after
// it. When those pile up, the group is read and cut into chunks afresh.

/** A group is looked for this far on either side of a write. */
export const GROUP_REACH = 2 * BLOCK_BYTES;
const MOST_PIECES = 32;
/** Hidden bytes and chunks below this are too small to count by themselves. */
const SMALL_BYTES = 32 * KIB;

const lengthOf = ({ offset, end }: Piece) => end - offset;
/** A write near its start does not make a chunk small, or groups would run on through many chunks. */
const isSmall = (piece: Piece) => (piece.ref?.size ?? lengthOf(piece)) < SMALL_BYTES;
const isLoose = (piece: Piece) => (isDirty(piece) ? piece.isLoose : piece.ref?.isLoose === true);

/** The group of a write, among pieces that are in order and are no holes. */
export function groupOf(written: Dirty, pieces: Piece[]): Piece[] {
  const followsClosely = (i: number) =>
    i > 0 && i < pieces.length && pieces[i].offset - pieces[i - 1].end < HOLE_BYTES;
  let first = pieces.indexOf(written);
  let end = first + 1;
  while (followsClosely(first) && isLoose(pieces[first])) first--;
  while (followsClosely(end) && (isLoose(pieces[end]) || isSmall(pieces[end]))) end++;
  return pieces.slice(first, end);
}

/** Whether a group is better cut afresh: it has too many pieces, hides most of its blocks, or has none yet. */
export function isWorthRecutting(group: Piece[]): boolean {
  const blocks = new Map<string, number>();
  let shown = 0;
  for (const { ref, offset, end } of group) {
    if (!ref) continue;
    blocks.set(addressOf(ref), ref.size);
    shown += end - offset;
  }
  const hidden = sumOf(blocks.values(), (size) => size) - shown;
  return group.length > MOST_PIECES || hidden > Math.max(2 * shown, SMALL_BYTES) || blocks.size === 0;
}

/** Whether enough has been added to a group, up to and with a write, to make a chunk. */
export function hasGrownByAChunk(group: Piece[], written: Dirty): boolean {
  const isAdded = (piece: Piece) => isLoose(piece) && !piece.ref?.part && piece.end <= written.end;
  return sumOf(group.filter(isAdded), lengthOf) >= LEAST_CHUNK_BYTES;
}
