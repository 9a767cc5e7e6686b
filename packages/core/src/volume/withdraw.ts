import type { Stat } from '../api/files.ts';
import { ignore, inParallel } from '../async.ts';
import type { Ref } from '../blocks/ref.ts';
import type { JournalKeeper } from '../commits/journal-keeper.ts';
import { ROOT_PREFIXES } from '../commits/named-roots.ts';
import type { Replica } from '../commits/replica.ts';
import type { Writer } from '../engine/writer.ts';
import { removeName } from '../files/names.ts';
import { Workspace } from '../files/workspace.ts';
import { differences, versionOf } from '../history/differences.ts';
import type { ImageEntry } from '../images/image-entry.ts';
import { isMetadata } from '../images/image-entry.ts';
import { splitPath } from '../paths.ts';
import type { Segment } from '../segments/spool.ts';
import { Walker } from '../tree/walker.ts';

/** With the lock held: takes files that the present lacks out of the versions that no commit has stored. */
async function removeFromNewVersions(replica: Replica, files: Stat[]): Promise<void> {
  const { trees, roots, reader, state, dot } = replica;
  const unwanted = new Set(files.filter(({ kind }) => kind !== 'directory').map(versionOf));
  for (const [key, versions] of await roots.withPrefix(ROOT_PREFIXES.version)) {
    const [named] = versions;
    const { tree } = named.root[0];
    if (versions.length > 1 || !tree || !reader.isPending(tree)) continue;
    const past = new Workspace(replica.context, named);
    for await (const { path, before } of differences(trees, named, state, [], 'exact'))
      if (before && unwanted.has(versionOf(before))) await removeName(past, splitPath(path), {});
    const changed = await past.takeChanges();
    if (changed) roots.set(key, [{ ...named, ...changed, dot }]);
  }
}

/** After `flush`. A stored node never refers to a block that is not, so only new nodes are read. */
async function unusedSegments({ trees, reader, roots, state, outbox }: Replica): Promise<Segment[]> {
  const used = new Set<string>();
  const block = ({ segment }: Ref) => void used.add(segment);
  const walker = new Walker(trees, { block, skipsNode: (ref) => !reader.isPending(ref) });
  for (const tree of [state, ...[...(await roots.withPrefix('')).values()].flat()]) await walker.tree(tree);
  return outbox.spool.segments.filter(({ id, stream }) => !isMetadata(stream) && !used.has(id));
}

/** The images of the commits to come that no stored commit can map. */
async function unclaimedImages({ publisher: { pending }, outbox, catalog }: Writer): Promise<ImageEntry[]> {
  const isSurelyUnstored = async (ids: string[]) => {
    if (ids.length === 0) return true;
    return catalog.withAllListed(async () => {
      await catalog.refresh('full');
      return catalog.absentMembers.length === 0 && !ids.some((id) => catalog.has(id));
    });
  };
  // A commit that was broken off may still arrive. One that a store without lag has refused cannot.
  const mayArrive = !!pending?.ids.length && (catalog.lagMs > 0 || !pending.isRefused);
  const isFree = pending && !mayArrive && (await isSurelyUnstored(pending.ids).catch(ignore));
  return [...(isFree ? pending.shipment.batch.entries : []), ...outbox.batch.entries];
}

/** See `Volume.withdraw`. */
export function withdraw(engine: Writer, journal: JournalKeeper, files: Stat[]): Promise<void> {
  const { replica, publisher, outbox, catalog } = engine;
  const { workspace } = replica;
  let unclaimed: ImageEntry[] = [];
  let dropped: Segment[] = [];
  async function forget(): Promise<Segment[]> {
    await replica.flush();
    if (workspace.openFiles.count > 0 || engine.changesUnderWay > 0) return [];
    await removeFromNewVersions(replica, files);
    await replica.flush();
    dropped = await unusedSegments(replica);
    if (dropped.length === 0) return [];
    for (const write of workspace.pendingWrites) write.voided.abort();
    // Whatever is still needed is sent again, from its earlier image if there is no other source.
    const sources = new Set(
      outbox.spool.segments
        .filter((segment) => !segment.isJournaled && !dropped.includes(segment))
        .map(({ id }) => id),
    );
    unclaimed = unclaimed.filter(({ extents }) => !extents.some(({ segment }) => sources.has(segment)));
    outbox.staged = outbox.staged.filter((entry) => !unclaimed.includes(entry));
    outbox.forget(dropped);
    publisher.abandon();
    replica.amend({});
    return dropped;
  }
  return outbox.queue.suspended((stopped) =>
    publisher.inTurn(async () => {
      await stopped;
      unclaimed = await unclaimedImages(engine);
      await journal.dropSegments(() => workspace.locked(forget));
      if (dropped.length === 0) return;
      // They may be what has filled the store. Any that stay are left to a collection.
      const images = unclaimed.flatMap(({ ids }) => ids.flatMap((id) => catalog.uploadsOf(id)));
      await inParallel(images, 4, (image) => catalog.delete(image)).catch(ignore);
    }),
  );
}
