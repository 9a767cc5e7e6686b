import type { LongTask } from '../api/volume.ts';
import { ignore } from '../async.ts';
import { mergedDating } from '../commits/dating.ts';
import { formatOf } from '../commits/format.ts';
import { safer } from '../commits/merge-settings.ts';
import { namedRootsCodec, POOL_CHANGE_KEY } from '../commits/named-roots.ts';
import { mergeClocks, Seen } from '../commits/seen.ts';
import type { State } from '../commits/state.ts';
import type { JobEngine, StateReader } from '../engine/engine.ts';
import { storedBytesOf } from '../engine/stored-bytes.ts';
import { FfsError } from '../errors.ts';
import { mergeTrees } from '../tree/merge.ts';
import { Table } from '../tree/table.ts';
import { Transcriber } from './transcriber.ts';

type Copy = Pick<State, 'root' | 'links' | 'roots' | 'seen'>;

/** The source's present and history in the target's blocks. Shares are left behind. */
async function transcribe(source: StateReader, target: JobEngine, task: LongTask): Promise<Copy> {
  const { state } = source;
  const transcriber = new Transcriber(source, target, task, await storedBytesOf(source));
  await target.index.prepare(Number.MAX_SAFE_INTEGER / 32);
  const present = await transcriber.tree(state);
  const roots = new Table(target.trees, namedRootsCodec, undefined);
  for (const [key, versions] of await source.roots.withPrefix('')) {
    // That change has seen the rekey, and goes no further.
    if (key === POOL_CHANGE_KEY) continue;
    const copies = [];
    for (const version of versions)
      if (!version.share) copies.push({ ...version, ...(await transcriber.tree(version)) });
    roots.set(key, copies);
  }
  return {
    ...present,
    roots: await roots.write(),
    seen: { ...state.seen, tree: await transcriber.plainTree(state.seen.tree) },
  };
}

/** Copies keep their dots, so a later copy merges with the target as any writer's commit would. */
async function merged({ trees, state }: StateReader, copy: Copy): Promise<Omit<Copy, 'seen'>> {
  const [a, b] = [new Seen(trees, state.seen), new Seen(trees, copy.seen)];
  const roots = new Table(trees, namedRootsCodec, state.roots);
  await roots.merge(copy.roots, a, b);
  return { ...(await mergeTrees({ trees, a, b }, state, copy)), roots: await roots.write() };
}

/** Brings all that the source holds into the volume that replaces it. */
export async function inherit(source: StateReader, target: JobEngine, task: LongTask): Promise<void> {
  if (source.view.behind) {
    throw new FfsError('damaged', 'The newest state cannot be read, and a rekey would leave it behind.', {
      next: 'check',
    });
  }
  if (source.state.writeFeatures.length > 0)
    throw new FfsError(
      'newer-format',
      'A later FFS has written to the old volume. Upgrade FFS to finish the rekey.',
    );
  // The source may have been upgraded since this copy was begun.
  if (formatOf(source.state) > formatOf(target.state))
    await target.prepare(async (draft) => draft.amend({ readFeatures: source.state.readFeatures }));
  const copy = await transcribe(source, target, task).catch(async (error) => {
    // What has been copied is then in the index, for the next attempt.
    await target.commit({ version: 'none' }).catch(ignore);
    throw error;
  });
  const { time, clock } = source.state;
  await target.prepare(async (draft) => {
    const { state, trees } = draft;
    const isBlank = !state.roots && !state.root.some((top) => top.tree);
    const hasItsSettings = await new Seen(trees, state.seen).has(source.state.settings.dot);
    let { settings } = hasItsSettings ? state : source.state;
    // The copy's own may have been changed since a password has opened it.
    if (state.settings.predecessor) settings = safer(settings, state.settings);
    await draft.become({
      ...state,
      ...(isBlank && !state.settings.predecessor ? copy : await merged(draft, copy)),
      seen: await mergeClocks(trees, state.seen, copy.seen),
      chunkKey: formatOf(source.state) === 2 ? source.context.chunker().key : state.chunkKey,
      acceptedLoss: source.state.acceptedLoss,
      clock: Math.max(clock, state.clock),
      time: Math.max(time, state.time),
      dating: mergedDating(state, source.state),
    });
    const { keyring } = source.environment;
    const formerVolumes = [
      ...(source.state.settings.formerVolumes ?? []),
      { id: keyring.volumeId, journalKey: keyring.key('journal') },
    ];
    const succession = { rekeyNonce: undefined, predecessor: keyring.master, formerVolumes };
    const { retirement } = state.settings;
    draft.amend({ settings: { ...settings, ...succession, retirement, dot: draft.dot } });
  });
  await target.commit({ message: 'rekey' });
}
