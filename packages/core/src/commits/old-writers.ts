import { toArray } from '../async.ts';
import type { BTrees, Root } from '../blocks/btree.ts';
import { addressOf } from '../blocks/ref.ts';
import { ignoring } from '../errors.ts';
import type { Environment } from './environment.ts';
import type { State } from './state.ts';

/**
 * Call when changes are merged into `state`. If they have lost their `tree` of old writers, they cannot show that they
 * have seen those writers' files, so the merge keeps them all.
 */
export async function warnIfOldWritersAreLost(
  { trees, environment }: { trees: BTrees; environment: Environment },
  { seen }: State,
  tree: Root,
) {
  if (!tree || (seen.tree && addressOf(seen.tree) === addressOf(tree))) return;
  if (await toArray(trees.scan(tree)).catch(ignoring('damaged'))) return;
  environment.warn(
    'Changes that came late build on images that are gone. Older files that they removed, moved or replaced ' +
      'may also stay where they were, or as conflict copies.',
  );
}
