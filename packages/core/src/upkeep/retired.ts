import type { Ref } from '../blocks/ref.ts';
import { walkRoots } from '../commits/walk-roots.ts';
import type { StateReader } from '../engine/engine.ts';
import { type ImageEntry, idOf } from '../images/image-entry.ts';
import { stripesOf } from '../images/stripes.ts';
import { RangeSet } from '../segments/ranges.ts';
import { placesIn } from '../segments/segment-map.ts';
import { Walker } from '../tree/walker.ts';
import type { Survey } from './survey.ts';

/**
 * A page that was written during a collection still lists the images which that deleted. They differ from lost
 * ones in that nothing depends on them: their blocks are dead or elsewhere, and their stripes have successors.
 */
export async function findRetired(engine: StateReader, survey: Survey): Promise<Set<ImageEntry>> {
  const { catalog, state, trees } = engine;
  const inline = new Set(state.map.map(idOf));
  const absent = survey.entries.filter(
    (entry) => !inline.has(idOf(entry)) && !entry.ids.some((id) => catalog.has(id)),
  );
  const retired = new Set(absent);
  if (absent.length === 0) return retired;
  const others = survey.entries.filter((entry) => !retired.has(entry));

  const held = new RangeSet(others.flatMap(({ extents }) => extents));
  const block = (ref: Ref) => {
    if (held.outside(ref).length > 0) for (const { image } of placesIn(absent, ref)) retired.delete(image);
  };
  await walkRoots(new Walker(trees, { block, unreadable() {} }), state);

  const { data, parity } = state.settings.redundancy;
  const needed = survey.entries.filter((entry) => !retired.has(entry));
  const uncovered = new Set(data > 1 ? needed.map(idOf) : []);
  for (const stripe of stripesOf(others)) {
    if (stripe.parity.length >= parity) for (const member of stripe.members) uncovered.delete(idOf(member));
  }
  for (const entry of absent) {
    if (entry.stripe?.members.some((member) => uncovered.has(idOf(member)))) retired.delete(entry);
  }
  return retired;
}
