import { transientFailure } from './api.ts';

/** Which page to ask for. */
export interface PageRequest {
  page: number;
  perPage: number;
}

export interface Position extends PageRequest {
  /** Photos that earlier pages gave. */
  seen: Set<string>;
  stepsBack: number;
  /** Whether a page ended amid more photos of one second than an overlap can cover. */
  crowded: boolean;
}

const MAX_PER_PAGE = 500;
const MIN_PER_PAGE = 250;
const MARGIN = 20;
/** With more, the next page might reach no further than the last. */
const MAX_OVERLAP = 200;
const MAX_PAGE = 10_000;
const MAX_STEPS_BACK = 100;

export function firstPosition(perPage = MAX_PER_PAGE): Position {
  return { page: 1, perPage, seen: new Set(), stepsBack: 0, crowded: false };
}

/** Flickr takes no offset, so this finds the page that starts at or before one and reaches the furthest. */
export function pageFrom(offset: number): PageRequest {
  let best = { page: 1, perPage: MAX_PER_PAGE };
  for (let perPage = MAX_PER_PAGE; perPage >= MIN_PER_PAGE; perPage--) {
    const page = Math.floor(offset / perPage) + 1;
    if (page * perPage > best.page * best.perPage) best = { page, perPage };
  }
  return best;
}

/**
 * Where to go on after a page, or undefined at the end. A deletion shifts later photos onto pages already
 * read, and photos of one second may change places between calls. So each page overlaps the one before by
 * that second and a margin, and one that turns out not to overlap is asked for again from further up.
 */
export function nextPosition(
  position: Position,
  photos: { id: string; time: number }[],
  { pages, total }: { pages: number; total: number },
): Position | undefined {
  const { page, perPage, seen, stepsBack, crowded } = position;
  if (page > MAX_PAGE || stepsBack > MAX_STEPS_BACK) throw transientFailure('a listing that does not end');
  const backTo = (offset: number) => ({ ...position, ...pageFrom(offset), stepsBack: stepsBack + 1 });
  if (page > 1 && !photos.some(({ id }) => seen.has(id))) return backTo((page - 2) * perPage);
  for (const { id } of photos) seen.add(id);
  if (page >= pages) return crowded && seen.size < total ? backTo(0) : undefined;
  const overlap = MARGIN + photos.filter(({ time }) => time === photos.at(-1)?.time).length;
  const next = pageFrom(page * perPage - Math.min(overlap, MAX_OVERLAP));
  return { ...position, ...next, crowded: crowded || overlap > MAX_OVERLAP };
}
