// What only the contents of files can tell the planner.

import { type Files, hasCode, isWithin, type Stat, type Superseded } from '@ffs/core';
import { beforeMoves, type Move } from '../../sync/moves.ts';
import { plan, type Step } from '../../sync/plan.ts';
import {
  type Agreed,
  agreeOn,
  childPath,
  eachAgreed,
  isFile,
  markUnstored,
  nodeAt,
  parentOf,
  type Side,
  sameVersion,
  setAgreed,
  setFound,
  type Trees,
  type Version,
  versionOf,
} from '../../sync/trees.ts';
import { withLocalFile } from '../../transfer/local-files.ts';
import { lacksCtime } from '../../transfer/stored-copy.ts';
import { nodeFiles } from '../files/node-files.ts';
import { overtaken, type Run } from './run.ts';

/** A watch cannot afford to read the files with no ctime at each pass, so it reads each once in a round. */
const rounds = new WeakMap<Agreed, { ends: number; read: WeakSet<Version> }>();
const SHORTEST_ROUND_MS = 60_000;
/** A round lasts longer by this many times what its reading took. */
const REST_PER_READING = 50;

/** Looks into the files whose times alone would mislead. It changes neither side, and plans before any move is made. */
export class Contents {
  /** Whether the sides were not quite as agreed. */
  hasFoundChanges = false;
  readonly #past = new Map<string, Files>();

  constructor(
    private readonly run: Run,
    private readonly trees: Trees,
    private readonly moves: Move[],
  ) {}

  /**
   * With `mayHaveLost`, the volume may lack a file that nobody has removed or replaced. A local one then gives way only
   * if history has it, and otherwise counts as changed. So does one with no ctime.
   */
  async plan(mayHaveLost: boolean): Promise<Step[]> {
    await this.#markHiddenEdits();
    const steps = await this.#plan();
    const risky = steps.filter((step) => destroysLocalFile(step) && (mayHaveLost || mayHideEdit(step)));
    const backed = await this.backedByHistory(risky);
    const lastCopies = risky.filter((step) => !backed.has(step));
    for (const { path } of lastCopies) markUnstored(this.trees.agreed, path);
    return lastCopies.length > 0 ? this.#plan() : steps;
  }

  /** Has each file stored again whose stored copy lacks data. */
  async markDamaged(): Promise<void> {
    const { agreed } = this.trees;
    const files: string[] = [];
    eachAgreed(agreed, ({ children }, name, parent) => children || files.push(childPath(parent, name)));
    for (const path of files) {
      const isIntact = await this.run.volume.isIntact?.(this.#pathOn('volume', path)).catch((error) => {
        if (!hasCode(error, 'ENOENT', 'ENOTDIR', 'damaged')) throw error;
      });
      if (isIntact === false) markUnstored(agreed, path);
    }
  }

  /** Has each file stored again that looks as agreed on both sides, and yet differs. */
  async #markHiddenEdits(): Promise<void> {
    const { trees, run } = this;
    const [last, now] = [rounds.get(trees.agreed), performance.now()];
    const round = last && now < last.ends ? last : { ends: now + SHORTEST_ROUND_MS, read: new WeakSet() };
    rounds.set(trees.agreed, round);
    const paths: string[] = [];
    eachAgreed(trees.agreed, (agreed, name, parent) => {
      if (mayHideEdit(agreed) && !round.read.has(agreed.local)) paths.push(childPath(parent, name));
    });
    for (const path of paths) {
      const agreed = nodeAt(trees.agreed, path);
      const [local, volume] = [nodeAt(trees.local, path), nodeAt(trees.volume, path)];
      if (typeof local !== 'object' || typeof volume !== 'object') continue;
      if (!sameVersion(local, agreed?.local) || !sameVersion(volume, agreed?.volume)) continue;
      await run.attempt(path, async () => {
        const began = performance.now();
        if (await this.#isSame({ action: 'copy', side: 'volume', path, local, volume }))
          round.read.add(local);
        else markUnstored(trees.agreed, path);
        round.ends += REST_PER_READING * (performance.now() - began);
      });
    }
  }

  /** The plan, once the agreed tree has been told of changes that were none. */
  async #plan(): Promise<Step[]> {
    let steps = this.#changes();
    const doubtful = steps.filter(isDoubtful);
    if (doubtful.length > 0) {
      await this.#settle(doubtful);
      steps = this.#changes();
    }
    for (const step of steps) {
      if (step.action !== 'copy' || !step.local || !step.volume) continue;
      await this.run.attempt(step.path, async () => {
        // Damage may keep a stored file from being compared, and must not keep it from being replaced.
        const isSame = await this.#isSame(step).catch((error) =>
          step.side === 'volume' && hasCode(error, 'damaged') ? false : Promise.reject(error),
        );
        if (!isSame) return;
        if (await this.#isIntact(step)) step.action = 'update';
        else step.side = 'volume';
      });
    }
    return steps;
  }

  /** Of the steps that would destroy a local file, those for which history has it. */
  async backedByHistory(steps: Step[]): Promise<Map<Step, Superseded>> {
    return this.#search(steps.filter(destroysLocalFile), async (step, past) => {
      const files = await this.#filesOf(past);
      if (
        (mayHideEdit(step) || !sameVersion(past.stat, step.agreed?.volume)) &&
        !(await this.#holds(step, files, past.path, past.stat))
      )
        return false;
      return isReadable(files, past);
    });
  }

  /** For the last moment before a step destroys a local file, which may be hours after it was read, and after the moves. */
  async requireNoHiddenEdit(step: Step, past: Superseded | undefined): Promise<void> {
    if (!past || !mayHideEdit(step)) return;
    const whole = this.run.at('local', step.path);
    if (!(await this.#holds(step, await this.#filesOf(past), past.path, past.stat, whole))) throw overtaken();
  }

  /** The steps that change a side. The others are made at once, since files can be agreed on only in a folder that is. */
  #changes(): Step[] {
    const { agreed } = this.trees;
    const changes: Step[] = [];
    for (const step of plan(this.trees)) {
      if (step.action === 'forget') setAgreed(agreed, step.path, undefined);
      else if (step.action === 'agree') agreeOn(agreed, step.path, step as Record<Side, Version>);
      else changes.push(step);
      this.hasFoundChanges = true;
    }
    return changes;
  }

  async #settle(steps: Step[]): Promise<void> {
    const { trees, run } = this;
    const maybeStale: Step[] = [];
    for (const step of steps) {
      const { path, agreed, local, volume } = step;
      let isExamined = false;
      await run.attempt(path, async () => {
        if (local && volume && (await this.#isSame(step))) {
          // A side that is left as it was agreed counts as changed, and the other follows it.
          const follows = agreed && local.mode !== volume.mode ? agreed.volume : volume;
          const isIntact = await this.#isIntact(step);
          agreeOn(
            trees.agreed,
            path,
            isIntact ? { local, volume: follows } : { local: { ...local, id: '' }, volume },
          );
        } else if (agreed && volume && (await this.#hasAgreedContents(path, agreed.volume, volume)))
          agreeOn(trees.agreed, path, { local: agreed.local, volume });
        else if (local) maybeStale.push(step);
        isExamined = true;
      });
      if (!isExamined) setFound(trees.local, path, 'unknown');
    }
    // A local file that was only touched, or is an old copy, holds a version that the volume has since replaced.
    const stale = await this.#search(maybeStale, async (step, past) => {
      const { agreed, local } = step;
      if (agreed && past.stat.ctime < agreed.volume.ctime) return 'never';
      if (!agreed && Math.abs(past.stat.mtime - (local?.mtime ?? 0)) >= 1) return false;
      const files = await this.#filesOf(past);
      return (await this.#holds(step, files, past.path, past.stat)) && isReadable(files, past);
    });
    for (const [{ path, local }, { stat }] of stale)
      if (local) agreeOn(trees.agreed, path, { local, volume: versionOf(stat) });
  }

  #pathOn(side: Side, path: string): string {
    return this.run.at(side, beforeMoves(this.moves, side, path));
  }

  async #isSame(step: Step): Promise<boolean> {
    if (step.local?.size !== step.volume?.size && step.local?.kind === 'file') return false;
    const path = this.#pathOn('volume', step.path);
    const stat = await this.run.volume.stat(path);
    return !!stat && this.#holds(step, this.run.volume, path, stat);
  }

  async #isIntact({ path }: Step): Promise<boolean> {
    return (await this.run.volume.isIntact?.(this.#pathOn('volume', path))) !== false;
  }

  /** Whether a step's local file has the contents of this stored one. */
  async #holds(
    { local, path }: Step,
    files: Files,
    stored: string,
    stat: Stat,
    whole = this.#pathOn('local', path),
  ): Promise<boolean> {
    if (local?.kind !== stat.kind) return false;
    if (stat.kind === 'symlink') return stat.target === (await nodeFiles.readLink(whole));
    if (stat.size !== local.size) return false;
    return withLocalFile(nodeFiles, whole, async (file) => {
      const read = (position: number, length: number) =>
        this.run.tally.pause().then(() => file.read(position, length));
      return (
        file.stat.size === stat.size &&
        !!(await files.hasContent?.(stored, read, (position) => file.skipHole(position)))
      );
    });
  }

  /** Whether history shows that nothing but the attributes of a stored file has changed. */
  async #hasAgreedContents(path: string, agreed: Version, now: Version): Promise<boolean> {
    const { history } = this.run.volume;
    if (!history || now.id !== agreed.id || now.size !== agreed.size) return false;
    const stored = this.#pathOn('volume', path);
    const then = (await history.log(stored)).find(({ stat }) => sameVersion(stat, agreed));
    if (!then || !sameVersion(await (await history.at(then.name)).stat(stored), agreed)) return false;
    for await (const { change } of history.diff(then.name, undefined, stored))
      if (change !== 'attributes') return false;
    return true;
  }

  async #filesOf({ state }: Superseded): Promise<Files> {
    const files = this.#past.get(state.name) ?? ((await this.run.volume.history?.at(state.name)) as Files);
    this.#past.set(state.name, files);
    return files;
  }

  /** For each step, the newest replaced or removed version of its file that fits. History is read once, and only as far as need be. */
  async #search(steps: Step[], fits: (step: Step, past: Superseded) => Promise<boolean | 'never'>) {
    const found = new Map<Step, Superseded>();
    const open = new Set(steps);
    const byPath = new Map<string, Step[]>();
    let top: string | undefined;
    for (const step of steps) {
      const before = [
        beforeMoves(this.moves, 'local', step.path),
        beforeMoves(this.moves, 'volume', step.path),
      ];
      for (const path of new Set(before.map((one) => this.run.at('volume', one)))) {
        byPath.set(path, [...(byPath.get(path) ?? []), step]);
        top ??= path;
        while (!isWithin(path, top)) top = parentOf(top) || '/';
      }
    }
    for await (const past of (top && this.run.volume.history?.superseded(top, () => {})) || []) {
      await this.run.tally.pause();
      for (const step of byPath.get(past.path)?.filter((one) => open.has(one)) ?? []) {
        const verdict = await fits(step, past).catch((error) =>
          isOfOneFile(error) ? false : Promise.reject(error),
        );
        if (verdict === true) found.set(step, past);
        if (verdict) open.delete(step);
      }
      if (open.size === 0) break;
    }
    return found;
  }
}

/** With no ctime, an edit that keeps size and mtime leaves no trace. */
function mayHideEdit({ local }: { local?: Version }): boolean {
  return isFile(local) && lacksCtime(local);
}

function destroysLocalFile({ action, side, local }: Step): boolean {
  return side === 'local' && isFile(local) && (action === 'copy' || action === 'remove');
}

/** Two files that have both changed, or one that would come back although the other side has removed it. */
function isDoubtful({ action, agreed, local, volume }: Step): boolean {
  if (action === 'set-aside') return isFile(local) && isFile(volume);
  return action === 'copy' && isFile(agreed?.local) && !(local && volume) && isFile(local ?? volume);
}

async function isReadable(files: Files, { path, stat }: Superseded): Promise<boolean> {
  return stat.kind !== 'file' || (await files.availabilityOf?.(path)) !== 'lost';
}

function isOfOneFile(error: unknown): boolean {
  return (
    hasCode(error, 'damaged', 'ENOENT', 'ENOTDIR', 'EISDIR', 'EINVAL') ||
    (error instanceof Error && 'syscall' in error)
  );
}
