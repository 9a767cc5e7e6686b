import { groupBy } from '../collections.ts';
import type { Catalog } from '../images/catalog.ts';
import { formatOfLabel } from '../images/label.ts';

/** Each salt costs a key derivation, and a stranger could add any number. */
export const MOST_SALTS = 4;

/** Commonest first. */
export function saltsIn(catalog: Catalog): string[] {
  const labels = catalog.all().flatMap(({ label }) => (label && formatOfLabel(label) ? [label] : []));
  return [...groupBy(labels, ({ salt }) => salt)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([salt]) => salt);
}
