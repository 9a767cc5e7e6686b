import type { Files, Stat } from '../api/files.ts';
import type { Difference, History, Moment, PastState } from '../api/volume.ts';
import { ROOT_PREFIXES } from '../commits/named-roots.ts';
import type { Replica } from '../commits/replica.ts';
import { damage, FfsError, refusal } from '../errors.ts';
import { statOf } from '../files/attributes.ts';
import { readOnlyContext } from '../files/context.ts';
import { FileReader } from '../files/file-reader.ts';
import { graft } from '../files/names.ts';
import { Workspace } from '../files/workspace.ts';
import { isValidName, isWellFormed, MAX_NAME_BYTES, splitPath, utf8Length } from '../paths.ts';
import { type Tree, WorkingTree } from '../tree/working-tree.ts';
import { commitChange, type Engine } from '../volume/engine.ts';
import { differences } from './differences.ts';
import { forgetPath } from './forget.ts';
import { findPast, pastStates } from './past-states.ts';

/** Versions are named by their time. */
const LIKE_A_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;

export class NativeHistory implements History {
  readonly #engine: Engine;
  readonly #replica: Replica;

  constructor(engine: Engine) {
    this.#engine = engine;
    this.#replica = engine.replica;
  }

  async log(path?: string): Promise<(PastState & { stat?: Stat })[]> {
    const { trees, roots } = this.#replica;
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
    const { tree } = await findPast(this.#replica.roots, moment);
    const context = readOnlyContext(this.#replica.workspace.context, 'the past cannot be changed');
    return new FileReader(new Workspace(context, tree));
  }

  async *diff(from: Moment, to?: Moment, path = '/'): AsyncGenerator<Difference> {
    const replica = this.#replica;
    const before = (await findPast(replica.roots, from)).tree;
    const after = to === undefined ? await replica.snapshot() : (await findPast(replica.roots, to)).tree;
    yield* differences(replica.trees, before, after, splitPath(path));
  }

  async createSnapshot(name: string): Promise<void> {
    const replica = this.#replica;
    if (
      !isValidName(name) ||
      !isWellFormed(name) ||
      utf8Length(name) > MAX_NAME_BYTES ||
      LIKE_A_TIME.test(name)
    ) {
      const rule = `A snapshot's name follows the rules of a file's (at most ${MAX_NAME_BYTES} bytes, no "/")`;
      throw new FfsError('usage', `${rule}, and is not an exact time. Choose another.`);
    }
    await commitChange(this.#engine, `snapshot ${name}`, async () => {
      const key = ROOT_PREFIXES.snapshot + name;
      if ((await replica.roots.get(key)).length > 0) {
        throw new FfsError(
          'EEXIST',
          `There already is a snapshot named "${name}". Remove it, or choose another name.`,
        );
      }
      const { root, links, time } = replica.state;
      const now = Math.max(Math.floor(replica.catalog.now()), time + 1);
      replica.roots.set(key, [{ dot: replica.dot, time: now, message: '', root, links }]);
    });
  }

  deleteSnapshot(name: string): Promise<void> {
    const replica = this.#replica;
    return commitChange(this.#engine, `delete snapshot ${name}`, async () => {
      const snapshots = (await pastStates(replica.roots)).filter(({ state }) => state.kind === 'snapshot');
      const doomed = snapshots.find(({ state }) => state.name === name);
      if (!doomed)
        throw new FfsError('ENOENT', `There is no snapshot named "${name}". "ffs snapshot list" lists them.`);
      const namesakes = snapshots.filter((other) => other.key === doomed.key && other !== doomed);
      replica.roots.set(
        doomed.key,
        namesakes.map(({ tree }) => tree),
      );
    });
  }

  async restore(moment: Moment, path: string, target = path): Promise<void> {
    const { trees, roots, workspace } = this.#replica;
    const { tree, state } = await findPast(roots, moment);
    const source = new WorkingTree(trees, tree);
    const shown = await source.find(splitPath(path));
    if (!shown)
      throw refusal('ENOENT', path, `it did not exist in ${state.name}; "ffs log" shows when it did`);
    await this.#keepAsVersion(splitPath(target));
    await commitChange(this.#engine, `restore from ${state.name}`, () =>
      graft(workspace, splitPath(target), source, shown.entry),
    );
  }

  /** No version holds the present after a mount was killed, after a merge, or once the last has been thinned. */
  async #keepAsVersion(names: string[]): Promise<void> {
    const replica = this.#replica;
    replica.workspace.context.requireWritable('/');
    const present = await replica.snapshot();
    const [newest] = await pastStates(replica.roots);
    for await (const { change } of differences(replica.trees, newest.tree, present, names)) {
      if (change === 'removed') continue;
      replica.isUnversioned = true;
      return this.#engine.publisher.commit({ message: 'before a restore' });
    }
  }

  async forget(path: string): Promise<number> {
    const names = splitPath(path);
    if (names.length === 0) throw refusal('EBUSY', path, 'the top folder always stays; forget what is in it');
    await this.#engine.publisher.refresh();
    if (this.#replica.view.behind) {
      throw damage('The newest state cannot be read, and the path would stay in it. Run "ffs check".');
    }
    return commitChange(this.#engine, 'forget', () => forgetPath(this.#replica, names));
  }
}
