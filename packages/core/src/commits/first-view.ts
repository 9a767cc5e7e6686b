import type { OpenOptions } from '../api/options.ts';
import type { Platform } from '../api/platform.ts';
import { damage, FfsError } from '../errors.ts';
import { SECOND } from '../time.ts';
import { findView, type HeadSource, isSeenBy, type View } from './heads.ts';
import type { MarkedState } from './mark.ts';
import type { State } from './state.ts';

/** The pauses between listings while the store's may still be catching up. */
const PAUSES_MS = [1, 2, 4, 8, 15].map((seconds) => seconds * SECOND);
const NOTHING: View = { heads: [], state: undefined, behind: undefined };

interface Opening extends HeadSource, Pick<OpenOptions, 'salvage' | 'acceptRollback'> {
  platform: Platform;
  mark: MarkedState | undefined;
  /** When the volume's newest image was stored. */
  lastUpload: number;
  warn(message: string): void;
}

async function reachesMark({ trees, mark }: Opening, view: View): Promise<boolean> {
  for (const dot of mark?.heads ?? []) if (!(await isSeenBy(trees, view.heads, dot))) return false;
  return true;
}

async function bestView(opening: Opening): Promise<View> {
  const whole = await findView(opening, NOTHING, opening.salvage ?? false);
  if (!whole.behind || opening.salvage) return whole;
  // Falling back must not show an empty volume, or a state that this machine has already left behind.
  if (whole.state?.root.some((top) => top.tree) && (await reachesMark(opening, whole))) return whole;
  const newest = await findView(opening, NOTHING, true);
  return { ...newest, behind: newest.behind ?? whole.behind };
}

/** The view that a volume opens with. It waits out a lagging listing, and notices a rollback. */
export async function firstView(opening: Opening): Promise<View & { state: State }> {
  const { catalog, mark } = opening;
  const mayBeLag = (time: number) => catalog.now() - time < 2 * catalog.lagMs;
  for (let attempt = 0; ; attempt++) {
    const view = await bestView(opening);
    const { state } = view;
    const isCurrent =
      opening.acceptRollback || view.behind === 'damaged' || (await reachesMark(opening, view));
    if (state && isCurrent && (!view.behind || attempt > 0)) {
      if (view.behind === 'damaged' && !state.root.some((top) => top.tree) && !opening.salvage)
        throw lostCommit(view);
      return { ...view, state };
    }
    const isLag = view.behind !== 'damaged' && mayBeLag(isCurrent ? opening.lastUpload : (mark?.time ?? 0));
    if (attempt > (isLag ? PAUSES_MS.length : 0)) {
      catalog.requireWhole('the newest state is out of reach');
      throw isLag ? lagging() : isCurrent ? lostCommit(view) : rolledBack(mark);
    }
    if (attempt === 2) opening.warn("Waiting for the store's listing to show the latest changes.");
    if (attempt > 0) await opening.platform.sleep(PAUSES_MS[attempt - 1]);
    await catalog.refresh('full');
  }
}

function lostCommit(view: View): Error {
  return damage(
    "The volume's newest commit is missing or corrupt. If the store is still being copied, wait for that; " +
      'otherwise bring the images back from a copy. Nothing was changed.',
    view.cause,
  );
}

function lagging(): Error {
  return new FfsError(
    'unreachable',
    "The store does not list the volume's latest changes. Its listings can lag, so try again in a few minutes. " +
      'If this lasts, the store has been rolled back.',
  );
}

function rolledBack(mark: MarkedState | undefined): Error {
  return new FfsError(
    'rolled-back',
    `The store has been rolled back: it lacks changes that this machine saw at ${new Date(mark?.time ?? 0).toISOString()}. ` +
      'Bring back the missing images if you can.',
    { next: 'accept-rollback' },
  );
}
