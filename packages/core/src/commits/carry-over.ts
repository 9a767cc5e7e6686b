import type { Ref } from '../blocks/ref.ts';
import type { Dot } from '../dot.ts';
import { mergeTrees } from '../tree/merge.ts';
import type { View } from './heads.ts';
import { Mender } from './mender.ts';
import type { Replica } from './replica.ts';
import { Seen, withDots } from './seen.ts';
import type { SpareSource } from './spares.ts';
import type { State } from './state.ts';

const MOST_NAMED = 20;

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
 * With the lock held: gives `state` with the changes to files, up to `edit`, of a state whose images a rekey or a
 * rollback has removed. The segments that this had not published must be in the replica's spool.
 */
async function withStranded(
  replica: Replica,
  state: State,
  stranded: State,
  edit: Dot,
  spareOf?: SpareSource,
) {
  const { trees, index, environment } = replica;
  await index.prepare(Number.MAX_SAFE_INTEGER / 32);
  // A rekey has copied the tree of old writers, which is still the same unless more have been moved there.
  const { tree } = state.seen.treeClock === stranded.seen.treeClock ? state.seen : stranded.seen;
  const [a, b] = [new Seen(trees, state.seen), new Seen(trees, { ...stranded.seen, tree })];
  const hasBase = await hasBaseOf({ trees, state }, stranded);
  const restore = async (ref: Ref) => {
    const plain = (await spareOf?.(ref)) ?? (await trees.blocks.readShelved(ref));
    if (!plain) return undefined;
    await replica.outbox.drain();
    return index.store(plain, ref.hash);
  };
  const mender = new Mender({ trees, index, present: state, seen: a, own: b, hasBase, restore });
  const isCollected = async (ref: Ref) => !(await trees.blocks.reader.isStored(ref));
  const merged = await mergeTrees({ trees, a, b, isCollected }, state, await mender.mend(stranded));
  const { losses } = mender;
  const more = losses.length > MOST_NAMED ? ` and ${losses.length - MOST_NAMED} more` : '';
  if (losses.length > 0) {
    environment.warn(
      `The latest changes to ${losses.slice(0, MOST_NAMED).join(', ')}${more} are lost, because they build on ` +
        'images that are gone. Whatever is left of a file is beside it, with a name that ends in ".partial".',
    );
  }
  const clock = Math.max(state.clock, stranded.clock);
  return { state: { ...state, ...merged, clock, seen: withDots(state.seen, [edit]) }, losses };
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
  spareOf: SpareSource,
): Promise<string[]> {
  return replica.workspace.locked(async () => {
    await replica.flush();
    const { state, losses } = await withStranded(replica, replica.state, stranded, edit, spareOf);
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
