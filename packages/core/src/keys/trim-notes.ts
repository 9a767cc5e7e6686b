import { compareText, groupBy } from '../collections.ts';
import type { Environment } from '../commits/environment.ts';
import { sameDot } from '../dot.ts';
import { noteImages } from './notes.ts';

/** A member that was filled from a copy has the note images of all, and under another address would pass for one. */
export async function trimNotes(environment: Environment): Promise<void> {
  const notes = noteImages(environment);
  const newest = notes
    .filter(({ dot }) => sameDot(dot, notes[0].dot))
    .sort((a, b) => compareText(a.id, b.id));
  const byMember = [...groupBy(newest, ({ image }) => image.member ?? '')];
  const kept = new Set<string>();
  for (const [, held] of byMember.sort(([a, x], [b, y]) => x.length - y.length || compareText(a, b))) {
    const { id } = held.find((note) => !kept.has(note.id)) ?? held[0];
    kept.add(id);
    for (const note of held) if (note.id !== id) await environment.catalog.delete(note.image);
  }
}
