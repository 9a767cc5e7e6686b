import { setTimeout as sleep } from 'node:timers/promises';
import { FfsError, isWithin } from '@ffs/core';
import { followMoves, type Move } from '../../sync/moves.ts';
import { conflictPath, originalName } from '../../sync/names.ts';
import type { Step } from '../../sync/plan.ts';
import { type Ignores, VolumeScan } from '../../sync/scan-volume.ts';
import {
  changesOn,
  childPath,
  eachAgreed,
  isFile,
  keepOnlyWhatStands,
  lastName,
  markUnstored,
  nodeAt,
  otherSide,
  parentOf,
  SIDES,
  type Side,
  setFound,
  type Trees,
} from '../../sync/trees.ts';
import { nodeFiles } from '../files/node-files.ts';
import type { Agreement } from './agreement.ts';
import { changeOf, changeOfMove } from './changes.ts';
import { Contents } from './contents.ts';
import { reviewHeldFiles } from './held-files.ts';
import { LocalSide } from './local-side.ts';
import { exposeMappedWrites } from './open-files.ts';
import type { Run } from './run.ts';
import { LocalScan } from './scan-local.ts';
import { VolumeSide } from './volume-side.ts';

/** Deleting fewer files than this asks only if it leaves none. */
const MANY_DELETIONS = 5;

export interface PassOptions {
  ignores: Ignores;
  followsMoves: boolean;
  /** False in a dry run for a folder that is yet to be made. */
  hasFolder: boolean;
  /** Throws unless the folder is still the one that was synced. */
  requireMarker(): void;
  save(): Promise<void>;
}

/** The trees already show the move, so the pass must start again from what was last saved. */
export class MoveFailed extends Error {}

/**
 * Scans both sides, plans, changes the volume, commits, and then changes the folder. Only what has been observed is
 * saved, and only once it is durable, so a pass may be killed anywhere. After it has thrown, load the agreement again.
 */
export class Pass {
  #hasLearnt = false;

  constructor(
    private readonly run: Run,
    private readonly agreement: Agreement,
    private readonly options: PassOptions,
  ) {}

  async make(): Promise<void> {
    const { run, agreement, options } = this;
    const { trees, gitConflicts, leftovers, isPartial } = await this.#scan();
    const moves = options.followsMoves ? followMoves(trees, options.ignores) : [];
    const contents = new Contents(run, trees, moves);
    const steps = await this.#plan(contents, isPartial);
    if (run.options.dryRun) return this.#describe(moves, steps);
    await this.#askBeforeDeletingMost(steps);

    const local = new LocalSide(run, agreement.tree, contents, await contents.backedByHistory(steps));
    const volume = new VolumeSide(run, agreement.tree);
    const on = (side: Side) => steps.filter((step) => step.side === side);
    this.#showProgress(steps);
    await volume.makeTop();
    await this.#move(moves, { local, volume });
    try {
      for (const path of gitConflicts) await run.attempt(path, () => volume.renameForGit(path));
      await volume.apply(on('volume'), () => this.#commit('none'));
    } catch (error) {
      // What an interrupted sync has read is stored, so that the next need not send it again.
      if (!run.tally.signal.aborted) throw error;
    }
    await this.#commit('always');
    // Downloads may take hours. After a kill, what was just stored would pass for another device's edit.
    if (on('volume').length > 0 && on('local').length > 0) await local.makeDurable().then(options.save);

    const hasWorked = contents.hasFoundChanges || moves.length + gitConflicts.length > 0;
    try {
      for (const step of on('local'))
        if (step.action === 'set-aside') await run.attempt(step.path, async () => local.setAside(step));
      await local.apply(on('local'), leftovers);
      run.wantsAnotherPass ||= moves.length + gitConflicts.length > 0;
      if (hasWorked && !run.wantsAnotherPass) await this.#lookAtVolumeAgain();
    } finally {
      await local.makeDurable();
      if (hasWorked || this.#hasLearnt) await options.save();
    }
  }

  async #scan() {
    const { run, agreement, options } = this;
    const { tree: agreed, ownFolders } = agreement;
    const { tally, notice } = run;
    const volumeScan = new VolumeScan(run.volume, run.tops.volume, options.ignores, tally, nodeFiles);
    const volume = await volumeScan.run(agreed);
    this.#hasLearnt = volumeScan.hasNewFingerprints;
    if (!(await run.volume.includes?.(agreement.heads))) {
      keepOnlyWhatStands(agreed, volume);
      notice('rolled-back', '');
      this.#hasLearnt = true;
    }
    const { onFolder } = run.options;
    const localScan = new LocalScan(run.tops.local, {
      ignores: options.ignores,
      ownFolders,
      tally,
      onNotice: notice,
      onFolder,
      onChanged: run.options.dryRun ? undefined : exposeMappedWrites,
    });
    options.requireMarker();
    if (!run.options.dryRun) await reviewHeldFiles(run);
    const local = options.hasFolder
      ? await localScan.run(agreed, volume)
      : { ...volume, children: new Map() };
    options.requireMarker();
    run.wantsAnotherPass = localScan.hasMissed;
    for (const path of run.failed) setFound(local, path, 'unknown');
    for (const path of agreement.rules.only)
      if (!nodeAt(local, path) && !nodeAt(volume, path) && !nodeAt(agreed, path)) notice('not-found', path);
    if (localScan.unsettledMs > 0) await sleep(localScan.unsettledMs);
    const trees: Trees = { agreed, local, volume };
    const { gitConflicts, isPartial } = volumeScan;
    return { trees, gitConflicts, leftovers: localScan.leftovers, isPartial };
  }

  /** Whoever caused a loss in the volume, and whenever, the folder may have the only good copy. */
  async #plan(contents: Contents, isPartial: boolean): Promise<Step[]> {
    const { run, agreement } = this;
    const { suspected = '', accepted = '' } = run.volume.losses?.() ?? {};
    const known = { suspected: '', accepted: '', ...agreement.losses };
    const isSuspect = suspected !== '' && suspected !== known.suspected;
    if (isSuspect) await contents.markDamaged();
    const steps = await contents.plan(isPartial || accepted !== known.accepted);
    // A path that has failed has not been planned for.
    agreement.losses = { suspected, accepted: run.failed.size > 0 ? known.accepted : accepted };
    this.#hasLearnt ||= isSuspect || agreement.losses.accepted !== known.accepted;
    return steps;
  }

  #describe(moves: Move[], steps: Step[]): void {
    const { run } = this;
    for (const move of moves) run.tell(changeOfMove(move));
    for (const step of steps) {
      const { action, side, path } = step;
      const [own, other] = [step[side], step[otherSide(side)]];
      if (action === 'set-aside' && own)
        run.tell({
          side,
          change: 'conflict',
          path: conflictPath(path, own, side === 'local' ? run.device : undefined),
          from: path,
        });
      else if (action === 'copy' || action === 'remove') run.tell(changeOf(step));
      else if (
        action === 'update' &&
        (own?.mode !== other?.mode || Math.abs((own?.mtime ?? 0) - (other?.mtime ?? 0)) >= 1)
      )
        run.tell(changeOf(step));
    }
    run.tally.bytes += bytesOf(steps);
    run.wantsAnotherPass = false;
  }

  async #askBeforeDeletingMost(steps: Step[]): Promise<void> {
    for (const side of SIDES) {
      const deleted = steps.filter(
        (step) => step.action === 'remove' && step.side === side && isFile(step[side]),
      ).length;
      if (deleted < 2) continue;
      let files = 0;
      eachAgreed(this.agreement.tree, ({ children }) => {
        if (!children) files++;
      });
      if (deleted > files / 2 && (deleted >= MANY_DELETIONS || deleted === files))
        await this.run.options.confirm({ about: 'deletion', side, deleted, files });
    }
  }

  #showProgress(steps: Step[]): void {
    const { tally, options } = this.run;
    const done = () => tally.bytes + tally.skippedBytes;
    const total = done() + bytesOf(steps);
    if (steps.length > 0) options.onCopying?.(() => ({ done: done(), total }));
  }

  async #move(moves: Move[], sides: { local: LocalSide; volume: VolumeSide }): Promise<void> {
    for (const move of moves) {
      await this.run.tally.pause();
      try {
        await sides[move.side].move(move);
      } catch (cause) {
        throw /^E/.test((cause as FfsError)?.code) ? new MoveFailed('A move failed.', { cause }) : cause;
      }
      this.run.tell(changeOfMove(move));
    }
  }

  async #commit(version: 'always' | 'none'): Promise<void> {
    const { run, agreement } = this;
    const top = run.tops.volume;
    await run.volume.commit({ message: `sync ${top}`, version }).catch(async (error) => {
      if (!(error instanceof FfsError) || error.reason !== 'writes-lost') throw error;
      // Blocks that it reused were collected before it committed. The next pass stores those files again.
      this.#markLostFiles();
      run.wantsAnotherPass = true;
    });
    agreement.heads = run.volume.heads?.() ?? [];
  }

  /** The volume names only so many, and the next pass finds the others. */
  #markLostFiles(): void {
    const { run } = this;
    const { tree } = this.agreement;
    const top = run.tops.volume;
    for (const whole of run.volume.activity().lostFiles ?? []) {
      if (!isWithin(whole, top)) continue;
      const path = whole.slice(top.length).replace(/^\//, '');
      markUnstored(tree, path);
      // What was just stored may have lost its name in the merge, and is then whole only in the folder.
      markUnstored(tree, childPath(parentOf(path), originalName(lastName(path))));
    }
  }

  /** The commit may have merged other devices' changes. This also takes the fingerprints that spare the next scan its work. */
  async #lookAtVolumeAgain(): Promise<void> {
    const { run, agreement, options } = this;
    const scan = new VolumeScan(run.volume, run.tops.volume, options.ignores, run.tally, nodeFiles);
    const volume = await scan.run(agreement.tree);
    run.wantsAnotherPass = scan.gitConflicts.length + changesOn('volume', agreement.tree, volume).length > 0;
  }
}

function bytesOf(steps: Step[]): number {
  return steps.reduce(
    (sum, step) => sum + (step.action === 'copy' ? (step[otherSide(step.side)]?.size ?? 0) : 0),
    0,
  );
}
