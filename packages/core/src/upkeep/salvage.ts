import type { RepairReport } from '../api/volume.ts';
import { addressOf, type Ref } from '../blocks/ref.ts';
import { copyOf } from '../bytes.ts';
import { namedRootsCodec } from '../commits/named-roots.ts';
import { walkRoots } from '../commits/walk-roots.ts';
import type { Draft, JobEngine } from '../engine/engine.ts';
import { ignoring } from '../errors.ts';
import { graft } from '../files/names.ts';
import { pathOf, splitPath } from '../paths.ts';
import { Parcel } from '../segments/parcel.ts';
import { annotatedName } from '../tree/conflicts.ts';
import { type Entry, isDirectory } from '../tree/entry.ts';
import { Table } from '../tree/table.ts';
import { Walker } from '../tree/walker.ts';
import { WorkingTree } from '../tree/working-tree.ts';
import { type Losses, nameOfRoot } from './losses.ts';
import { Pruner } from './pruner.ts';
import type { Survey } from './survey.ts';

/** Takes what is lost out of the present and of every named root. */
export async function pruneLosses(draft: Draft, { finder, named }: Losses): Promise<void> {
  const { trees, state } = draft;
  const pruner = new Pruner(trees, finder, () => draft.dot);
  const roots = new Table(trees, namedRootsCodec, undefined);
  for (const [key, versions] of named) {
    const pruned = versions.map(async (version) => {
      const tree = await pruner.tree(version);
      return tree === version ? version : { ...version, ...tree, dot: draft.dot };
    });
    roots.set(key, await Promise.all(pruned));
  }
  const { root, links } = await pruner.tree(state);
  const clocks = await pruner.itemsOf(state.seen.tree);
  const tree = clocks.isWhole
    ? state.seen.tree
    : await trees.apply(undefined, new Map(clocks.items.map(({ key, value }) => [key, value])));
  const seen = { ...state.seen, tree };
  draft.amend({ root, links, roots: await roots.write(), seen, pins: [], acceptedLoss: draft.dot });
  await draft.become(draft.state);
}

/** Puts the newest readable version of each lost path in its place if that is free, and otherwise beside it. */
export async function salvageFromHistory(
  draft: Draft,
  { finder, named }: Losses,
): Promise<RepairReport['salvaged']> {
  const { trees, workspace } = draft;
  const pruner = new Pruner(trees, finder, () => draft.dot);
  const past = [...named].flatMap(([key, versions]) => versions.map((tree) => ({ key, tree })));
  const candidates = past.filter(({ tree }) => !tree.share).sort((a, b) => b.tree.time - a.tree.time);
  const salvaged: RepairReport['salvaged'] = [];
  const isVacant = (entry: Entry | undefined) => !entry || (isDirectory(entry) && !entry.tree);

  for (const { path } of finder.lostFiles.filter(
    ({ at, path }) => at === undefined && path.startsWith('/'),
  )) {
    const names = splitPath(path);
    for (const { key, tree } of candidates) {
      const source = new WorkingTree(trees, tree);
      const found = await source.find(names).catch(ignoring('damaged'));
      const linked = new Set((await source.links.withPrefix('').catch(ignoring('damaged')))?.keys());
      const pruned = found && (await pruner.entry(found.entry, linked));
      if (!pruned?.isWhole || (isDirectory(pruned.entry) && pruned.entry !== found?.entry)) continue;
      const place = async () => {
        const beside = [...names.slice(0, -1), annotatedName(names.at(-1) ?? 'top', 'salvaged')];
        const target = isVacant((await workspace.tree.find(names))?.entry) ? names : beside;
        if (target === beside && (await workspace.tree.find(beside))) return;
        await graft(workspace, target, source, pruned.entry);
        salvaged.push({ path: pathOf(target), from: nameOfRoot(key, tree) });
      };
      await place().catch(ignoring('damaged'));
      break;
    }
  }
  return salvaged;
}

/** The blocks in use that can still be read from images which are beyond repair. */
export async function rescueBlocks(engine: JobEngine, survey: Survey, { finder }: Losses): Promise<Parcel> {
  const rescued = new Parcel();
  const copied = new Set<string>();
  const block = async (ref: Ref) => {
    if (
      copied.has(addressOf(ref)) ||
      (await survey.holds(ref).catch(ignoring('damaged'))) ||
      (await finder.isLost(ref))
    )
      return;
    if (rescued.size + ref.length > engine.outbox.limitOf('data')) rescued.moveTo(engine.outbox.batch);
    rescued.add(ref, [copyOf(await engine.trees.blocks.readSealed(ref))], 'metadata');
    copied.add(addressOf(ref));
  };
  await walkRoots(new Walker(engine.trees, { block, unreadable() {} }), engine.state);
  return rescued;
}
