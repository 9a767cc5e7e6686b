import type { OpenOptions } from '../api/options.ts';
import { sameDot } from '../dot.ts';
import { damage, FfsError } from '../errors.ts';
import type { Catalog } from '../images/catalog.ts';
import { needsFullListings } from './format.ts';
import { findView, hasItsData, isSeenBy, type View } from './heads.ts';
import { LAG_PAUSES_MS, lagging } from './lag.ts';
import type { MarkedState } from './mark.ts';
import type { Replica } from './replica.ts';
import type { State } from './state.ts';

const NOTHING: View = { heads: [], state: undefined, behind: undefined };

interface Opening extends Pick<OpenOptions, 'salvage' | 'acceptRollback'> {
  mark?: MarkedState;
}

async function reachesMark({ trees }: Replica, { mark }: Opening, view: View): Promise<boolean> {
  for (const dot of mark?.heads ?? []) if (!(await isSeenBy(trees, view.heads, dot))) return false;
  return true;
}

async function bestView(replica: Replica, opening: Opening): Promise<View> {
  const whole = await findView(replica, NOTHING, opening.salvage ?? false);
  if (!whole.behind || opening.salvage) return whole;
  // Falling back must not show an empty volume, or a state that this machine has already left behind.
  if (whole.state?.root.some((top) => top.tree) && (await reachesMark(replica, opening, whole))) return whole;
  const newest = await findView(replica, NOTHING, true);
  return { ...newest, behind: newest.behind ?? whole.behind };
}

/** A cache may have supplied a head that the store has lost. */
function confirmHeads({ catalog, commits }: Replica, { heads }: View): Promise<void> {
  const listed = commits.listed().filter(({ dot }) => heads.some((head) => sameDot(head.dot, dot)));
  return catalog.confirm(listed.map(({ copies }) => copies[0].image));
}

/** What a device that has never seen the volume would make of this listing. */
export function viewOfNewDevice(replica: Replica): Promise<View> {
  return bestView(replica, {});
}

/** The view that a volume opens with. It waits out a lagging listing, and notices a rollback. */
export async function firstView(replica: Replica, opening: Opening): Promise<View & { state: State }> {
  const { catalog, keyring, platform, warn } = replica.environment;
  const { mark } = opening;
  const lastUpload = catalog.own(keyring).reduce((last, { image }) => Math.max(last, image.time), 0);
  const mayBeLag = (time: number) => catalog.now() - time < 2 * catalog.lagMs;
  for (let attempt = 0; ; attempt++) {
    const wasPartial = catalog.isPartial;
    const view = await bestView(replica, opening);
    const { state } = view;
    const isCurrent =
      opening.acceptRollback || view.behind === 'damaged' || (await reachesMark(replica, opening, view));
    if (catalog.isRecalled) {
      const isSound = state && isCurrent && !view.behind && hasItsData(catalog, state);
      if (isSound && !opening.acceptRollback && !opening.salvage) await confirmHeads(replica, view);
      else await catalog.dropRecalled();
      if (!catalog.isRecalled) return firstView(replica, opening);
    }
    if (!state || !isCurrent || view.behind || needsFullListings(state)) {
      await catalog.listAllFromNowOn();
      if (wasPartial) return firstView(replica, opening);
    }
    if (state && isCurrent && (!view.behind || attempt > 0)) {
      if (view.behind === 'damaged' && !state.root.some((top) => top.tree) && !opening.salvage)
        throw lostCommit(catalog, view);
      return { ...view, state };
    }
    const isLag = view.behind !== 'damaged' && mayBeLag(isCurrent ? lastUpload : (mark?.time ?? 0));
    if (attempt > (isLag ? LAG_PAUSES_MS.length : 0)) {
      catalog.requireWhole('the newest state is out of reach', catalog.silentMembers);
      throw isLag ? lagging() : isCurrent ? lostCommit(catalog, view) : rolledBack(catalog, mark);
    }
    if (attempt === 2) warn("Waiting for the store's listing to show the latest changes.");
    if (attempt > 0) await platform.sleep(LAG_PAUSES_MS[attempt - 1]);
    await catalog.refresh('full');
  }
}

function lostCommit(catalog: Catalog, view: View): Error {
  return damage(
    catalog.afterEmptyMembers(
      "The volume's newest commit is missing or corrupt. If the store is still being copied, wait for that; " +
        'otherwise bring the images back from a copy. Nothing was changed.',
    ),
    view.cause,
  );
}

function rolledBack(catalog: Catalog, mark: MarkedState | undefined): Error {
  return new FfsError(
    'rolled-back',
    catalog.afterEmptyMembers(
      `The store has been rolled back: it lacks changes that this machine saw at ${new Date(mark?.time ?? 0).toISOString()}. ` +
        'Bring back the missing images if you can.',
    ),
    { next: 'accept-rollback' },
  );
}
