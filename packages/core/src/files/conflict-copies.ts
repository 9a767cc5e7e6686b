import { MAX_DEVICE_NAME_BYTES } from '../device-name.ts';
import { MAX_NAME_BYTES, utf8Length } from '../paths.ts';
import { annotatedName, CONFLICT_NOTE, conflictStem } from '../tree/conflicts.ts';
import { isDirectory } from '../tree/entry.ts';
import type { WorkingTree } from '../tree/working-tree.ts';

const LONGEST_CHARACTER_BYTES = 4;
const LAST_NOTE = new RegExp(String.raw`^(.*) \((${CONFLICT_NOTE})\)(.*)$`, 's');
const LONGEST_NOTE = `conflict ${'x'.repeat(MAX_DEVICE_NAME_BYTES)} 2000-01-01 00000000`;

/** Whether `name` is `original`, or the name of a conflict copy of it, or of a copy of that. */
export function isNameOrCopy(name: string, original: string): boolean {
  if (name === original) return true;
  const [, stem, note, , extension] = LAST_NOTE.exec(name) ?? [];
  return !!note && (name === annotatedName(original, note) || isNameOrCopy(stem + extension, original));
}

/** The name that a conflict copy stands beside. A long one is cut short in the copy's, so the folder is searched. */
export async function originalName(tree: WorkingTree, names: string[]): Promise<string | undefined> {
  const copy = names[names.length - 1];
  const [, stem, note, , extension] = LAST_NOTE.exec(copy) ?? [];
  if (!note) return undefined;
  const folder = await tree.folder(names, names.length - 1);
  const candidates: string[] = [];
  for await (const [name, versions] of folder.children(stem)) {
    if (!name.startsWith(stem)) break;
    if (name === copy || annotatedName(name, note) !== copy) continue;
    if ((await tree.show(folder, name, versions)).some((shown) => shown.name === copy)) return name;
    candidates.push(name);
  }
  if (candidates.length > 0) return candidates.length === 1 ? candidates[0] : undefined;
  const mayBeCut = utf8Length(copy) > MAX_NAME_BYTES - LONGEST_CHARACTER_BYTES;
  return mayBeCut ? undefined : stem + extension;
}

/** The paths of a file and its conflict copies, those included that a later change made files of their own. */
export async function withConflictCopies(tree: WorkingTree, names: string[]): Promise<string[][]> {
  const [parent, [name]] = [names.slice(0, -1), names.slice(-1)];
  const holder = await tree.find(parent);
  if (!holder || !isDirectory(holder.entry)) return [];
  const folder = await tree.folder(parent);
  const found = new Set((await tree.find(names)) ? [name] : []);
  for (const copy of await tree.show(folder, name, await folder.versions(name))) found.add(copy.name);
  // The longer its note, the more of a long name a copy leaves out.
  const [shortest, longest] = [LONGEST_NOTE, 'conflict 00000000'].map((note) =>
    conflictStem(annotatedName(name, note)),
  );
  const prefix = `${shortest}${shortest === longest ? ' (conflict ' : ''}`;
  for await (const [stored, versions] of folder.children(prefix)) {
    if (!stored.startsWith(prefix)) break;
    if (!isNameOrCopy(stored, name)) continue;
    for (const copy of await tree.show(folder, stored, versions)) found.add(copy.name);
  }
  return [...found].map((shown) => [...parent, shown]);
}
