import type {
  Deleted,
  Difference,
  History,
  Leftover,
  Moment,
  PastFiles,
  PastState,
  Superseded,
} from '../api/volume.ts';
import { isWellFormed } from '../byte-names.ts';
import { stampAfter } from '../commits/dating.ts';
import { isByMinute, ROOT_PREFIXES } from '../commits/named-roots.ts';
import type { Draft, Engine } from '../engine/engine.ts';
import { FfsError, partNotLoaded, refusal } from '../errors.ts';
import { readOnlyContext } from '../files/context.ts';
import { FileReader } from '../files/file-reader.ts';
import { graft } from '../files/names.ts';
import { Workspace } from '../files/workspace.ts';
import { isValidName, MAX_NAME_BYTES, splitPath, utf8Length } from '../paths.ts';
import { sharesIn } from '../shares/records.ts';
import { traceDeleted } from './deleted.ts';
import { differences } from './differences.ts';
import { forgetPaths, forgettable } from './forget.ts';
import { logOf } from './log.ts';
import { findPast, pastStates } from './past-states.ts';
import { restoreAll, watchForCollection } from './restore.ts';
import { soundCopies } from './sound-copies.ts';
import { findSuperseded } from './superseded.ts';

/** Versions are named by their time. */
const LIKE_A_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;

export class NativeHistory implements History {
  readonly #engine: Engine;
  readonly #requireWhole: () => Promise<void>;

  /** `requireWhole` throws if what has just been committed uses freed data. */
  constructor(engine: Engine, requireWhole: () => Promise<void>) {
    this.#engine = engine;
    this.#requireWhole = requireWhole;
  }

  async log(path?: string, { followRenames = false } = {}): ReturnType<History['log']> {
    if (path !== undefined) return logOf(this.#engine, splitPath(path), followRenames);
    return (await pastStates(this.#engine)).map(({ state }) => state);
  }

  async deleted({ signal }: { signal?: AbortSignal } = {}): Promise<Deleted[]> {
    const traces = await traceDeleted(this.#engine, await this.#engine.snapshot(), signal);
    return [...traces.values()].map(({ row }) => row);
  }

  async at(moment: Moment): Promise<PastFiles> {
    const engine = this.#engine;
    const notePlaced = watchForCollection(engine);
    const { tree, state } = findPast(await pastStates(engine), moment, engine.catalog.now());
    const context = readOnlyContext(engine.context, 'the past cannot be changed');
    const workspace = new Workspace(context, tree);
    async function copyToPresent(path: string, target: string, { overwrite = true } = {}): Promise<void> {
      engine.requireWritable();
      const shown = await workspace.tree.find(splitPath(path));
      if (!shown) throw refusal('ENOENT', path, `it did not exist in ${state.name}.`, 'list-history');
      const names = splitPath(target);
      const copies =
        overwrite && path === target
          ? await soundCopies(engine.trees, tree, await engine.snapshot(), names)
          : [];
      await engine.editFiles(async (present) => {
        if (!overwrite && (await present.tree.find(names))) throw refusal('EEXIST', target);
        await graft(present, names, workspace.tree, shown.entry);
        for (const copy of copies) await graft(present, copy.target, workspace.tree, copy.entry);
        notePlaced(present);
      });
    }
    return Object.assign(new FileReader(workspace), { copyToPresent });
  }

  async keepPresent(message: string): Promise<string> {
    const engine = this.#engine;
    engine.requireWritable();
    const present = await engine.snapshot();
    const newest = (await pastStates(engine)).find(({ state }) => state.kind === 'version');
    const lasts = newest && !isByMinute(newest.key);
    // A file that looks the same may have been stored again because that version's is damaged.
    if (lasts && (await differences(engine.trees, newest.tree, present, [], 'exact').next()).done)
      return newest.state.name;
    const time = await engine.noteVersion(message);
    const [noted] = (await pastStates(engine)).filter(
      ({ tree, state }) => state.kind === 'version' && tree.time === time,
    );
    return noted.state.name;
  }

  async *diff(from: Moment, to?: Moment, path = '/'): AsyncGenerator<Difference> {
    const engine = this.#engine;
    const states = await pastStates(engine);
    const before = findPast(states, from, engine.catalog.now()).tree;
    const after =
      to === undefined ? await engine.snapshot() : findPast(states, to, engine.catalog.now()).tree;
    yield* differences(engine.trees, before, after, splitPath(path));
  }

  superseded(path: string, onDamage?: (error: FfsError) => void): AsyncIterable<Superseded> {
    return findSuperseded(this.#engine, splitPath(path), onDamage);
  }

  async createSnapshot(
    name: string,
    { onMade }: Parameters<History['createSnapshot']>[1] = {},
  ): Promise<void> {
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
      const { root, links } = draft.state;
      const stamp = stampAfter(draft.state, draft.catalog.now());
      await onMade?.(stamp.date ?? stamp.time);
      draft.roots.set(key, [
        { dot: draft.dot, ...stamp, device: draft.context.device(), message: '', root, links },
      ]);
    });
  }

  deleteSnapshot(name: string): Promise<void> {
    return this.#engine.change(`delete snapshot ${name}`, async (draft) => {
      const snapshots = (await pastStates(draft)).filter(({ state }) => state.kind === 'snapshot');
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

  async restore(moment: Moment, path: string, target?: string): Promise<void> {
    await this.restoreAll([{ moment, path, target }], { overwrite: true });
  }

  async restoreAll(
    items: Parameters<History['restoreAll']>[0],
    { overwrite = false } = {},
  ): Promise<PastState[]> {
    const states = await restoreAll(this.#engine, items, overwrite);
    await this.#requireWhole();
    return states;
  }

  async forget(path: string): Promise<number> {
    const paths = forgettable([path]);
    return this.#rewrite((draft) => forgetPaths(draft, paths));
  }

  async deleteForGood(rows: Deleted[], { signal }: { signal?: AbortSignal } = {}): Promise<Leftover[]> {
    const { deleteForGood } = await import('./deletion.ts').catch(partNotLoaded);
    return this.#rewrite((draft) => deleteForGood(draft, rows, signal));
  }

  async #rewrite<T>(apply: (draft: Draft) => Promise<T>): Promise<T> {
    await this.#engine.refresh();
    if (this.#engine.view.behind) {
      throw new FfsError('damaged', 'The newest state cannot be read, and the path would stay in it.', {
        next: 'check',
      });
    }
    let revoked: string[] = [];
    const change = async (draft: Draft) => {
      const { active } = await sharesIn(draft.roots);
      const result = await apply(draft);
      const left = new Set((await sharesIn(draft.roots)).active.map(({ token }) => token.id));
      revoked = active.filter(({ token }) => !left.has(token.id)).map(({ path }) => path);
      return result;
    };
    return this.#engine.change('forget', change, { forgets: true }).catch((error) => {
      if (revoked.length === 0 || !(error instanceof FfsError)) throw error;
      // All else is taken back, but a revocation that may have reached the store is final.
      const message = `${error.message} The links to ${[...new Set(revoked)].join(', ')} may end all the same.`;
      throw new FfsError(error.code, message, { ...error, cause: error });
    });
  }
}
