import type { Ref } from '../blocks/ref.ts';
import { toHex, utf8 } from '../bytes.ts';
import { digest } from '../crypto/sealing.ts';
import { type Dot, WRITER_BYTES } from '../dot.ts';
import { partNotLoaded } from '../errors.ts';
import { mergeTrees } from '../tree/merge.ts';
import type { View } from './heads.ts';
import { warnIfOldWritersAreLost } from './old-writers.ts';
import type { Replica } from './replica.ts';
import { Seen, withDots } from './seen.ts';
import type { SpareSource } from './spares.ts';
import type { State } from './state.ts';

interface Carrying {
  spareOf?: SpareSource;
  /** Whether a commit that was made after the state was journaled, and so is not in its map, may be gone. */
  mayLackCommit?: boolean;
}

const MOST_NAMED = 20;

const named = (paths: string[]) =>
  paths.slice(0, MOST_NAMED).join(', ') +
  (paths.length > MOST_NAMED ? ` and ${paths.length - MOST_NAMED} more` : '');

/** Whether the replica has seen every commit that another state was built on. */
export async function hasBaseOf(
  { trees, state }: Pick<Replica, 'trees' | 'state'>,
  other: State,
): Promise<boolean> {
  const seen = new Seen(trees, state.seen);
  for (const { kind, dot } of other.map) if (kind === 'commit' && !(await seen.has(dot))) return false;
  return true;
}

/**
 * The dot under which a change is carried over, along with `edit`, when commits before it are gone. Under its own, the
 * state would claim to have seen those commits, and would remove their files if they came back.
 */
function aliasOf({ writer, clock }: Dot, edit: Dot): Dot {
  return { writer: toHex(digest(utf8(edit.writer + writer)).subarray(0, WRITER_BYTES)), clock };
}

/** Whether the replica has a journal's last change, as it was made or as it was carried over. */
export async function hasEdit({ trees, state }: Replica, edit: Dot): Promise<boolean> {
  const seen = new Seen(trees, state.seen);
  return (await seen.has(edit)) || seen.has(aliasOf(edit, edit));
}

/**
 * With the lock held: gives `state` with the changes to files, up to `edit`, of a state whose images a rekey or a
 * rollback has removed. The segments that this had not published must be in the replica's spool.
 */
async function withStranded(
  replica: Replica,
  state: State,
  stranded: State,
  edit: Dot,
  { spareOf, mayLackCommit }: Carrying = {},
) {
  const { Mender } = await import('./mender.ts').catch(partNotLoaded);
  const { trees, index, environment } = replica;
  await index.prepare(Number.MAX_SAFE_INTEGER / 32);
  const a = new Seen(trees, state.seen);
  const hasBase = !mayLackCommit && (await hasBaseOf({ trees, state }, stranded));
  // A rekey has copied the tree of old writers. Only if `state` descends from that tree does its clock show a change.
  const own = stranded.seen.tree;
  const isInherited = hasBase && own && !trees.blocks.reader.isPending(own);
  const tree = isInherited && state.seen.treeClock === stranded.seen.treeClock ? state.seen.tree : own;
  await warnIfOldWritersAreLost(replica, state, tree);
  const carriedDot = async (dot: Dot) => (hasBase || (await a.has(dot)) ? dot : aliasOf(dot, edit));
  const claimed = hasBase ? [edit] : await Promise.all(stranded.seen.recent.map(carriedDot));
  const b = new Seen(trees, withDots({ ...stranded.seen, tree }, claimed));
  const restore = async (ref: Ref) => {
    const plain = (await spareOf?.(ref)) ?? (await trees.blocks.readShelved(ref));
    if (!plain) return undefined;
    await replica.outbox.drain();
    return index.store(plain, ref.hash);
  };
  const mender = new Mender(
    { trees, index, present: state, seen: a, own: b, hasBase, carriedDot, restore },
    stranded,
  );
  const isCollected = async (ref: Ref) => !(await trees.blocks.reader.isStored(ref));
  const merged = await mergeTrees({ trees, a, b, isCollected }, state, await mender.mend());
  const { losses, spared } = mender;
  if (losses.length > 0) {
    environment.warn(
      `The latest changes to ${named(losses)} are lost, because they build on ` +
        'images that are gone. Whatever is left of a file is beside it, with a name that ends in ".partial".',
    );
  }
  if (spared.length > 0) {
    environment.warn(
      `These may have been moved or removed, and stay where they were, since the images that would tell are gone: ${named(spared)}.`,
    );
  }
  const clock = Math.max(state.clock, stranded.clock);
  return { state: { ...state, ...merged, clock, seen: withDots(state.seen, claimed) }, losses };
}

async function becomeChanged(replica: Replica, state: State): Promise<void> {
  await replica.become(state);
  replica.amend({});
  replica.isUnversioned = true;
}

/** Takes in the changes of a journal that builds on images which are gone. Gives the paths that are lost. */
export function carryOver(
  replica: Replica,
  stranded: State,
  edit: Dot,
  carrying: Carrying,
): Promise<string[]> {
  return replica.workspace.locked(async () => {
    await replica.flush();
    const { state, losses } = await withStranded(replica, replica.state, stranded, edit, carrying);
    await becomeChanged(replica, state);
    return losses;
  });
}

/** Gives up the commits that a replica builds on for another view, and keeps its unpublished changes to files. */
export function startOver(replica: Replica, view: View & { state: State }): Promise<string[]> {
  return replica.workspace.locked(async () => {
    await replica.flush();
    const { state, unpublished } = replica;
    const carried = unpublished && (await withStranded(replica, view.state, state, unpublished));
    replica.renameWriter();
    replica.view = view;
    await (carried ? becomeChanged(replica, carried.state) : replica.become(view.state));
    return carried?.losses ?? [];
  });
}
