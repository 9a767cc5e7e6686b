import type { SpaceReport } from '../api/volume.ts';
import { blocksOfIndex } from '../blocks/dedup-index.ts';
import { groupBy, sumOf } from '../collections.ts';
import { ROOT_PREFIXES } from '../commits/named-roots.ts';
import { walkRoots } from '../commits/walk-roots.ts';
import type { Engine } from '../engine/engine.ts';
import { storedBytesOf } from '../engine/stored-bytes.ts';
import { throwIfCancelled } from '../errors.ts';
import { pastStates } from '../history/past-states.ts';
import { keptUntil } from '../history/retention.ts';
import { lengthOf, RangeSet } from '../segments/ranges.ts';
import { GRACE_MS } from '../time.ts';
import { Walker } from '../tree/walker.ts';
import type { Tree } from '../tree/working-tree.ts';
import { Grace } from './grace.ts';
import { Marks } from './marks.ts';
import { findOrphans } from './strays.ts';

/** Gives each block to the first that holds it, from what stays longest to what goes first. */
async function findHolders(engine: Engine, signal: AbortSignal | undefined) {
  const { state, roots, catalog } = engine;
  const live = new RangeSet();
  let fresh = new RangeSet();
  const walker = new Walker(engine.trees, {
    block(ref) {
      throwIfCancelled(signal);
      fresh.add(ref);
    },
    unreadable() {},
  });
  const addedBy = async (walk: () => Promise<void>) => {
    fresh = new RangeSet();
    await walk();
    const added = [...fresh].flatMap((range) => live.outside(range));
    for (const range of added) live.add(range);
    return lengthOf(added);
  };
  const bytesOf = (trees: Tree[]) =>
    addedBy(async () => {
      for (const tree of trees) await walker.tree(tree);
    });

  const states = await pastStates(engine);
  const expiry = keptUntil(states, state, catalog.now());
  const byExpiry = groupBy(states, ({ state }) =>
    state.kind === 'snapshot' ? 'snapshot' : expiry.get(state.name),
  );
  const treesUntil = (time: number | 'snapshot') => byExpiry.get(time)?.map(({ tree }) => tree) ?? [];
  const presentBytes = await bytesOf([state]);
  const snapshotBytes = await bytesOf(treesUntil('snapshot'));
  const shareBytes = await bytesOf([...(await roots.withPrefix(ROOT_PREFIXES.share)).values()].flat());
  // The last few versions have no date on which they go.
  let versionBytes = await bytesOf(treesUntil(Infinity));
  const isOpenEnded = versionBytes > 0;
  let versionsKeptUntil: number | undefined;
  for (const time of [...new Set(expiry.values())].filter(Number.isFinite).sort((a, b) => b - a)) {
    versionBytes += await bytesOf(treesUntil(time));
    if (versionBytes > 0 && !isOpenEnded) versionsKeptUntil ??= time;
  }
  await addedBy(() => walkRoots(walker, state));
  for (const ref of [...(await blocksOfIndex(engine.trees, state)), ...(state.collection?.marks ?? [])])
    live.add(ref);
  return { live, held: { presentBytes, snapshotBytes, shareBytes, versionBytes }, versionsKeptUntil };
}

export async function measureSpace(engine: Engine, signal: AbortSignal | undefined): Promise<SpaceReport> {
  const { state } = engine;
  const { live, held, versionsKeptUntil } = await findHolders(engine, signal);
  const entries = await engine.reader.pages.expand(state.map);
  const dead = new RangeSet(
    entries.flatMap(({ extents }) => extents).flatMap((extent) => live.outside(extent)),
  );
  const orphans = await findOrphans(engine, entries);
  const marks = await Marks.read(engine, await Grace.of(engine, GRACE_MS, { dryRun: true }));
  marks.update(dead, new RangeSet(), new Set(orphans.map(({ id }) => id)));
  const { ripe } = marks;
  const bytesOf = (images: typeof orphans) => sumOf(images, ({ image }) => image.size ?? 0);
  const unusedBytes = lengthOf(dead) + bytesOf(orphans);
  const freeableBytes = lengthOf(ripe.ranges) + bytesOf(orphans.filter(({ id }) => ripe.orphans.has(id)));
  const storedBytes = await storedBytesOf(engine);
  return {
    storedBytes,
    ...held,
    versionsKeptUntil,
    unusedBytes,
    freeableBytes,
    unusedFreeAt: unusedBytes > freeableBytes ? marks.allRipeAt : undefined,
    overheadBytes: Math.max(0, storedBytes - unusedBytes - sumOf(Object.values(held), (bytes) => bytes)),
  };
}
