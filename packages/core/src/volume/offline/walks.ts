// Which blocks an offline copy is made of.
import type { BTrees } from '../../blocks/btree.ts';
import type { State } from '../../commits/state.ts';
import { splitPath } from '../../paths.ts';
import { versionsCodec } from '../../tree/entry.ts';
import { Table } from '../../tree/table.ts';
import { type Visitor, Walker } from '../../tree/walker.ts';
import { WorkingTree } from '../../tree/working-tree.ts';

export type Walk = (visitor: Visitor) => Promise<void>;

/** What it takes to list and change any folder of these states, and to merge them. */
export function foldersOf(trees: BTrees, states: State[]): Walk {
  return async (visitor) => {
    const walker = new Walker(trees, { ...visitor, skipsContents: true });
    for (const state of states) {
      await walker.tree(state);
      await walker.btree(state.roots, '(history)');
      await walker.btree(state.seen.tree, '(writers)');
    }
  };
}

export function contentsAt(trees: BTrees, state: State, path: string): Walk {
  return async (visitor) => {
    const walker = new Walker(trees, visitor);
    const links = new Table(trees, versionsCodec, state.links);
    const shown = await new WorkingTree(trees, state).find(splitPath(path));
    if (!shown) return;
    await walker.entry(shown.entry, path, async (id, name) => {
      for (const entry of await links.get(id)) await walker.entry(entry, name);
    });
  };
}
