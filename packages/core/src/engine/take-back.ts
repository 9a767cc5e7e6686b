import { diffTrees } from '../blocks/btree-diff.ts';
import { namedRootsCodec, ROOT_PREFIXES } from '../commits/named-roots.ts';
import { Seen } from '../commits/seen.ts';
import type { State } from '../commits/state.ts';
import { sameDot } from '../dot.ts';
import { decode } from '../encoding/codec.ts';
import { graft, removeName } from '../files/names.ts';
import { isDirectory } from '../tree/entry.ts';
import { WorkingTree } from '../tree/working-tree.ts';
import type { Draft } from './engine.ts';

/** Paths that have changed again since are left alone. */
async function takeBackFiles({ trees, workspace }: Draft, before: State, after: State): Promise<void> {
  const [earlier, later] = [new WorkingTree(trees, before), new WorkingTree(trees, after)];
  const visit = async (names: string[]) => {
    const [a, b] = [(await earlier.find(names))?.entry, (await later.find(names))?.entry];
    if (a && b && isDirectory(a) && isDirectory(b) && sameDot(a.placed, b.placed)) {
      for await (const { key } of diffTrees(trees, { a: a.tree, b: b.tree })) await visit([...names, key]);
    } else if (sameDot((await workspace.tree.find(names))?.entry.dot, b?.dot)) {
      await (a ? graft(workspace, names, earlier, a) : removeName(workspace, names, { recursive: true }));
    }
  };
  await visit([]);
}

/** A revocation stands, since its images are gone already. A new share is revoked, so that its images go too. */
async function takeBackNamedRoots({ trees, roots, dot }: Draft, before: State, after: State): Promise<void> {
  const { share, revoked } = ROOT_PREFIXES;
  const restamped = (value: Uint8Array | undefined) =>
    value ? decode(namedRootsCodec, value).map((named) => ({ ...named, dot })) : [];
  for await (const { key, a, b } of diffTrees(trees, { a: before.roots, b: after.roots })) {
    if (key.startsWith(revoked)) continue;
    roots.set(key, restamped(a));
    if (a || !key.startsWith(share)) continue;
    const revocations = restamped(b).map((named) => ({ ...named, root: [] }));
    roots.set(revoked + key.slice(share.length), revocations);
  }
}

/** Another device's settings that were merged meanwhile stand, without what the merge took from this change. */
async function takeBackSettings(draft: Draft, before: State, after: State): Promise<void> {
  const stored = draft.view.state?.settings;
  const isOvertaken = stored && !(await new Seen(draft.trees, after.seen).has(stored.dot));
  const settings = isOvertaken ? stored : before.settings;
  if ([after.settings, settings].some(({ dot }) => sameDot(dot, draft.state.settings.dot)))
    draft.amend({ settings: { ...settings, dot: draft.dot } });
}

/** Undoes the step from `before` to `after` by a further change, since a commit that failed may yet be stored. */
export async function takeBack(draft: Draft, before: State, after: State): Promise<void> {
  await takeBackFiles(draft, before, after);
  await takeBackNamedRoots(draft, before, after);
  await draft.flush();
  if (after.settings !== before.settings) await takeBackSettings(draft, before, after);
}
