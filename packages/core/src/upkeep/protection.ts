import { compareText, sumOf } from '../collections.ts';
import type { StateReader } from '../engine/engine.ts';
import { type ImageEntry, idOf } from '../images/image-entry.ts';
import { type Stripe, stripesOf } from '../images/stripes.ts';

/** What it takes for the settled images to have exactly the set redundancy. */
export interface ProtectionPlan {
  obsoleteParity: ImageEntry[];
  toStripe: ImageEntry[];
  /** Images with the wrong number of copies, which have to be written anew. */
  toRewrite: ImageEntry[];
  /** How many images have too little at present. */
  weak: number;
}

export function planProtection(
  { catalog, state }: StateReader,
  entries: ImageEntry[],
  removed: Set<string>,
): ProtectionPlan {
  const { data, parity } = state.settings.redundancy;
  const usesStripes = data > 1 && parity > 0;
  const staying = entries.filter((entry) => !removed.has(idOf(entry)));
  const copiesFor = (entry: ImageEntry) => (entry.kind === 'data' && usesStripes ? 1 : parity + 1);
  const toRewrite = staying.filter(
    (entry) => entry.kind !== 'parity' && entry.ids.length !== copiesFor(entry),
  );
  const images = staying.filter((entry) => entry.kind === 'data' && entry.ids.length === copiesFor(entry));
  const uncovered = new Map(usesStripes ? images.map((entry) => [idOf(entry), entry]) : []);

  // Of two stripes over one image, one that another collector has deleted must not be the one that stays.
  const gapsIn = ({ members, parity: rows }: Stripe) =>
    [...members, ...rows].filter((image) => !catalog.has(idOf(image))).length;
  const stripes = stripesOf(staying).sort(
    (a, b) => gapsIn(a) - gapsIn(b) || compareText(idOf(a.parity[0]), idOf(b.parity[0])),
  );
  const isRight = ({ members, parity: rows }: Stripe) =>
    rows.length === parity &&
    members.length <= data &&
    members.every((member) => uncovered.has(idOf(member)));
  let kept: Stripe[] = [];
  for (const stripe of stripes) {
    if (!isRight(stripe)) continue;
    kept.push(stripe);
    for (const member of stripe.members) uncovered.delete(idOf(member));
  }
  const weak = uncovered.size + toRewrite.filter((entry) => entry.ids.length < copiesFor(entry)).length;

  // A narrow stripe takes as much parity as a full one, so they are joined when that makes fewer.
  const narrow = kept.filter(({ members }) => members.length < data);
  const joined = Math.ceil((uncovered.size + sumOf(narrow, ({ members }) => members.length)) / data);
  if (joined < narrow.length + Math.ceil(uncovered.size / data))
    kept = kept.filter(({ members }) => members.length === data);
  const covered = new Set(kept.flatMap(({ members }) => members.map(idOf)));
  const needed = new Set<ImageEntry>(kept.flatMap((stripe) => stripe.parity));
  return {
    obsoleteParity: staying.filter((entry) => entry.stripe && !needed.has(entry)),
    toStripe: usesStripes
      ? images.filter((entry) => !covered.has(idOf(entry))).sort((a, b) => b.size - a.size)
      : [],
    toRewrite,
    weak,
  };
}
