import {
  type Agreed,
  childPath,
  type Found,
  isFile,
  isFolder,
  otherSide,
  type Seen,
  type Side,
  sameVersion,
  type Trees,
} from './trees.ts';

/** One change to `side`. It may be made only while that side is as the step says. */
export interface Step extends Partial<Record<Side, Seen>> {
  /**
   * `copy` brings the other side's file, or makes its folder. `update` is a copy that needs only the attributes.
   * `set-aside` gives a file a conflict name. `agree` and `forget` change nothing but the agreed tree.
   */
  action: 'copy' | 'update' | 'remove' | 'set-aside' | 'agree' | 'forget';
  side: Side;
  path: string;
  agreed?: Agreed;
}

type Place = Omit<Step, 'action' | 'side'>;

/** What is left at a path afterwards. A folder that holds only what is `untouched` is neither removed nor brought back. */
const [GONE, UNTOUCHED, SYNCED] = [0, 1, 2];

/**
 * The steps that make both sides agree, by the volume's own rules: an edit beats a delete, and of two edits a
 * folder, or else the later, keeps the name. A folder is made before its contents, and removed after them.
 */
export function plan({ agreed, local, volume }: Trees): Step[] {
  const steps: Step[] = [];
  planChildren(steps, { path: '', agreed, local, volume });
  return steps;
}

function planChildren(steps: Step[], { path, agreed, local, volume }: Place): number {
  const [before, ours, theirs] = [agreed?.children, local?.children, volume?.children];
  let outcome = GONE;
  const visit = (name: string) => {
    const left = planName(steps, path, name, before?.get(name), ours?.get(name), theirs?.get(name));
    outcome = Math.max(outcome, left);
  };
  for (const name of ours?.keys() ?? []) visit(name);
  for (const name of theirs?.keys() ?? []) if (!ours?.has(name)) visit(name);
  for (const name of before?.keys() ?? []) if (!ours?.has(name) && !theirs?.has(name)) visit(name);
  return outcome;
}

function planName(
  steps: Step[],
  folder: string,
  name: string,
  agreed?: Agreed,
  local?: Found,
  volume?: Found,
): number {
  if (local === 'unknown' || volume === 'unknown') return UNTOUCHED;
  if (local === 'ignored' || volume === 'ignored' || (!local && !volume)) {
    if (agreed) steps.push({ action: 'forget', side: 'local', path: childPath(folder, name) });
    return local || volume ? UNTOUCHED : GONE;
  }
  const isAsAgreed = sameVersion(local, agreed?.local) && sameVersion(volume, agreed?.volume);
  if (isAsAgreed && !isFolder(local)) return SYNCED;
  const place = { path: childPath(folder, name), agreed, local, volume };
  if (!isFolder(local) && !isFolder(volume)) return planFile(steps, place);
  if (!isFolder(local) || !isFolder(volume))
    return planLoneFolder(steps, place, isFolder(local) ? 'local' : 'volume');
  if (!isAsAgreed) steps.push({ ...place, action: 'agree', side: 'local' });
  planChildren(steps, place);
  return SYNCED;
}

const isEdited = (place: Place, side: Side) =>
  !!place[side] && !sameVersion(place[side], place.agreed?.[side]);

/** The copy that fills a name once `side` has nothing there. */
const filling = ({ path, local, volume }: Place, side: Side): Step => ({
  action: 'copy',
  side,
  path,
  local,
  volume,
  [side]: undefined,
});

function planFile(steps: Step[], place: Place): number {
  const { local, volume } = place;
  const [isOurs, isTheirs] = [isEdited(place, 'local'), isEdited(place, 'volume')];
  if (local && volume && isOurs && isTheirs) {
    const side = local.mtime > volume.mtime ? 'volume' : 'local';
    steps.push({ ...place, action: 'set-aside', side }, filling(place, side));
  } else if (isOurs || isTheirs) steps.push({ ...place, action: 'copy', side: isOurs ? 'volume' : 'local' });
  else {
    steps.push({ ...place, action: 'remove', side: local ? 'local' : 'volume' });
    return GONE;
  }
  return SYNCED;
}

/** `side` has a folder, and the other a file or nothing. */
function planLoneFolder(steps: Step[], place: Place, side: Side): number {
  const other = otherSide(side);
  const inside: Step[] = [];
  const contents = planChildren(inside, place);
  const hasFile = isFile(place[other]);
  const stays = !place.agreed?.children || contents === SYNCED || (hasFile && contents === UNTOUCHED);
  if (stays && hasFile)
    steps.push({ ...place, action: isEdited(place, other) ? 'set-aside' : 'remove', side: other });
  if (stays) steps.push(filling(place, other));
  for (const step of inside) steps.push(step);
  if (stays) return SYNCED;
  if (contents === UNTOUCHED) return UNTOUCHED;
  steps.push({ ...place, action: 'remove', side });
  if (hasFile) steps.push(filling(place, side));
  return hasFile ? SYNCED : GONE;
}
