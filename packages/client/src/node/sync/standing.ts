import { syncStateOf } from '@ffs/machine';
import { isConflictCopy } from '../../sync/names.ts';
import { type Agreed, changesOn, childPath, eachAgreed, type Seen } from '../../sync/trees.ts';
import { lacksCtime } from '../../transfer/stored-copy.ts';
import { Tally } from '../../transfer/tally.ts';
import { loadAgreement, readMarker } from './agreement.ts';
import { ignoresOf } from './rules.ts';
import { LocalScan } from './scan-local.ts';

function conflictsIn(folder: Seen, path = ''): string[] {
  return [...(folder.children ?? [])].flatMap(([name, found]) => {
    if (typeof found === 'string') return [];
    if (found.children) return conflictsIn(found, childPath(path, name));
    return isConflictCopy(path, name) ? [childPath(path, name)] : [];
  });
}

/** Whether most files have no ctime. On any disk, one may look so by chance. */
function mayHideEdits(tree: Agreed): boolean {
  let lead = 0;
  eachAgreed(tree, ({ children, local }) => {
    if (!children) lead += lacksCtime(local) ? 1 : -1;
  });
  return lead > 0;
}

/**
 * What has changed in a synced folder since it last agreed with its volume, and its conflict copies. It needs no store
 * and no password. Undefined unless the folder, given by its real path, is there with its marker.
 */
export async function scanSyncedFolder(folder: string) {
  const state = syncStateOf(folder);
  const agreement = await loadAgreement(state, readMarker(folder));
  if (typeof agreement !== 'object') return undefined;
  const { tree, rules, ownFolders } = agreement;
  const ignores = await ignoresOf(rules, { absolute: folder, real: folder });
  const unreadable: string[] = [];
  const tally = new Tally({ onFailure: (_, path) => unreadable.push(`${path}/`) });
  const local = await new LocalScan(folder, { ignores, ownFolders, tally }).run(tree);
  return {
    waiting: changesOn('local', tree, local, '', unreadable).sort(),
    conflicts: conflictsIn(local).sort(),
    mayHideEdits: mayHideEdits(tree) || undefined,
    running: await state.isLocked(),
  };
}
