import type { Files, Stat } from '../api/files.ts';
import type { Difference, History, Moment, PastState } from '../api/volume.ts';
import { ROOT_PREFIXES } from '../commits/named-roots.ts';
import type { Engine } from '../engine/engine.ts';
import { FfsError, refusal } from '../errors.ts';
import { statOf } from '../files/attributes.ts';
import { readOnlyContext } from '../files/context.ts';
import { FileReader } from '../files/file-reader.ts';
import { graft } from '../files/names.ts';
import { Workspace } from '../files/workspace.ts';
import { isValidName, isWellFormed, MAX_NAME_BYTES, splitPath, utf8Length } from '../paths.ts';
import { type Tree, WorkingTree } from '../tree/working-tree.ts';
import { differences } from './differences.ts';
import { forgetPath } from './forget.ts';
import { findPast, pastStates } from './past-states.ts';

/** Versions are named by their time. */
const LIKE_A_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;

export class NativeHistory implements History {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  async log(path?: string): Promise<(PastState & { stat?: Stat })[]> {
    const { trees, roots } = this.#engine;
    const all = await pastStates(roots);
    if (path === undefined) return all.map(({ state }) => state);
    const names = splitPath(path);
    const changes: (PastState & { stat?: Stat })[] = [];
    let previous: Tree | undefined;
    for (const { tree, state } of all.reverse()) {
      const shown = await new WorkingTree(trees, tree).find(names);
      const hasChanged = previous ? !(await differences(trees, previous, tree, names).next()).done : !!shown;
      if (hasChanged) changes.push({ ...state, stat: shown && statOf(shown.entry, !!shown.link) });
      previous = tree;
    }
    return changes.reverse();
  }

  async at(moment: Moment): Promise<Files> {
    const { tree } = await findPast(this.#engine.roots, moment);
    const context = readOnlyContext(this.#engine.context, 'the past cannot be changed');
    return new FileReader(new Workspace(context, tree));
  }

  async *diff(from: Moment, to?: Moment, path = '/'): AsyncGenerator<Difference> {
    const engine = this.#engine;
    const before = (await findPast(engine.roots, from)).tree;
    const after = to === undefined ? await engine.snapshot() : (await findPast(engine.roots, to)).tree;
    yield* differences(engine.trees, before, after, splitPath(path));
  }

  async createSnapshot(name: string): Promise<void> {
    if (
      !isValidName(name) ||
      !isWellFormed(name) ||
      utf8Length(name) > MAX_NAME_BYTES ||
      LIKE_A_TIME.test(name)
    ) {
      const rule = `A snapshot's name follows the rules of a file's (at most ${MAX_NAME_BYTES} bytes, no "/")`;
      throw new FfsError('usage', `${rule}, and is not an exact time. Choose another.`);
    }
    await this.#engine.change(`snapshot ${name}`, async (draft) => {
      const key = ROOT_PREFIXES.snapshot + name;
      if ((await draft.roots.get(key)).length > 0) {
        throw new FfsError(
          'EEXIST',
          `There already is a snapshot named "${name}". Remove it, or choose another name.`,
        );
      }
      const { root, links, time } = draft.state;
      const now = Math.max(Math.floor(draft.catalog.now()), time + 1);
      draft.roots.set(key, [{ dot: draft.dot, time: now, message: '', root, links }]);
    });
  }

  deleteSnapshot(name: string): Promise<void> {
    return this.#engine.change(`delete snapshot ${name}`, async (draft) => {
      const snapshots = (await pastStates(draft.roots)).filter(({ state }) => state.kind === 'snapshot');
      const doomed = snapshots.find(({ state }) => state.name === name);
      if (!doomed)
        throw new FfsError('ENOENT', `There is no snapshot named "${name}".`, { next: 'list-snapshots' });
      const namesakes = snapshots.filter((other) => other.key === doomed.key && other !== doomed);
      draft.roots.set(
        doomed.key,
        namesakes.map(({ tree }) => tree),
      );
    });
  }

  async restore(moment: Moment, path: string, target = path): Promise<void> {
    const { trees, roots } = this.#engine;
    const { tree, state } = await findPast(roots, moment);
    const source = new WorkingTree(trees, tree);
    const shown = await source.find(splitPath(path));
    if (!shown) throw refusal('ENOENT', path, `it did not exist in ${state.name}.`, 'list-history');
    await this.#keepAsVersion(splitPath(target));
    await this.#engine.change(`restore from ${state.name}`, ({ workspace }) =>
      graft(workspace, splitPath(target), source, shown.entry),
    );
  }

  /** No version holds the present after a mount was killed, after a merge, or once the last has been thinned. */
  async #keepAsVersion(names: string[]): Promise<void> {
    const engine = this.#engine;
    engine.requireWritable();
    const present = await engine.snapshot();
    const [newest] = await pastStates(engine.roots);
    for await (const { change } of differences(engine.trees, newest.tree, present, names)) {
      if (change === 'removed') continue;
      return engine.keepVersion('before a restore');
    }
  }

  async forget(path: string): Promise<number> {
    const names = splitPath(path);
    if (names.length === 0) throw refusal('EBUSY', path, 'the top folder always stays; forget what is in it');
    await this.#engine.refresh();
    if (this.#engine.view.behind) {
      throw new FfsError('damaged', 'The newest state cannot be read, and the path would stay in it.', {
        next: 'check',
      });
    }
    return this.#engine.change('forget', (draft) => forgetPath(draft, names));
  }
}
