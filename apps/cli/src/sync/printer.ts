import type { SyncChange, SyncNotice, SyncReport } from '@ffs/client/node';
import { FfsError } from '@ffs/core';
import { describeError, systemReason } from '../frame/exit.ts';
import type { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { formatCount, formatSize } from '../frame/units.ts';

const NOTICES: Record<SyncNotice, (path: string) => string> = {
  special: (path) => `${path} is a pipe, socket or device, and is left out.`,
  'own-folder': (path) => `${path} is the store or a folder of FFS's own, and is left out.`,
  'mount-point': (path) => `${path} is a mount point, and is left out. Sync it by itself.`,
  'not-found': (path) => `${path} is neither in the folder nor in the volume.`,
  'pattern-matches-nothing': (line) =>
    `${line} matches nothing: it names no file, has .. or a link in it, or starts above the folder. Start it with ./, which stands for the folder.`,
  'kept-locally': (path) =>
    `History lacks the last local copy of ${path}, so that is kept in .ffs-sync/replaced.`,
  'rolled-back': () =>
    'The volume has been rolled back. Nothing is deleted here, and what it lacks is stored again.',
};
const MOST_NAMED = 10;

/** Prints what happens in the syncs of one folder. */
export class SyncPrinter {
  #changes: SyncChange[] = [];
  #failures: { path: string; code?: string; message: string }[] = [];
  #notices: { notice: SyncNotice; path: string }[] = [];
  /** A watch meets the same trouble again and again, so what the last sync has said is not repeated. */
  #said = new Set<string>();
  #saidBefore = new Set<string>();
  #conflicts = new Set<string>();
  #isFirst = true;

  constructor(
    private readonly out: Output,
    private readonly flags: { dryRun?: boolean; verbose?: boolean; watch?: boolean },
  ) {}

  get #listsChanges(): boolean {
    return Boolean(this.flags.dryRun || this.flags.verbose);
  }

  readonly onChange = (change: SyncChange): void => {
    if (!this.#listsChanges) return;
    const { side, path, from } = change;
    if (this.out.json) this.#changes.push(change);
    else
      this.out.line(
        `${side.padEnd(6)} ${change.change.padEnd(8)} ${from ? `${quote(from)} -> ` : ''}${quote(path)}`,
      );
  };

  readonly onNotice = (notice: SyncNotice, path: string): void => {
    if (this.#notices.push({ notice, path }) <= MOST_NAMED) this.warn(NOTICES[notice](quote(path)));
    else this.warn('So it is with more files. --json names them all.');
  };

  readonly onFailure = (error: Error, path: string): void => {
    const worded = error instanceof FfsError ? error : new Error(`${quote(path)}: ${systemReason(error)}`);
    const message = describeError(worded);
    this.#failures.push({ path, code: (error as FfsError).code, message });
    if (this.flags.watch) this.warn(message);
    else this.out.fail(worded);
  };

  warn(message: string): void {
    if (!this.#said.has(message) && !this.#saidBefore.has(message)) this.out.warn(message);
    this.#said.add(message);
  }

  /** A watch prints one line for its first sync, and for each that has done something or follows a failure. */
  finish(report: SyncReport, extra: { uploadedBytes: number }, isNews = false): void {
    const { out, flags } = this;
    const sides = [describe('here', report.local), describe('in the volume', report.volume)].flat();
    const value = {
      ...report,
      ...extra,
      failures: this.#failures,
      notices: this.#notices,
      changes: this.#listsChanges ? this.#changes : undefined,
    };
    const done = `${flags.dryRun ? 'Would change' : 'Changed'} ${sides.join('; ')}. ${formatSize(report.bytes)} ${flags.dryRun ? 'to copy' : 'copied'}.`;
    const lines = [
      sides.length > 0
        ? done
        : report.failed > 0
          ? 'Nothing was changed.'
          : 'The folder and the volume agree.',
    ];
    if (report.failed > 0) lines[0] += ` ${formatCount(report.failed, 'path')} could not be synced.`;
    const { conflicts } = report;
    if (conflicts.some((path) => !this.#conflicts.has(path))) {
      lines.push(`${formatCount(conflicts.length, 'conflict copy', 'conflict copies')} to keep or remove:`);
      lines.push(...conflicts.slice(0, MOST_NAMED).map((path) => `  ${quote(path)}`));
      if (conflicts.length > MOST_NAMED) lines.push('  and more, which "ffs status" lists.');
    }
    this.#conflicts = new Set(conflicts);
    out.endProgress();
    if (this.#isFirst || isNews || sides.length > 0) {
      if (flags.watch && out.json) out.line(JSON.stringify(value));
      else out.summary(value, lines);
    }
    [this.#changes, this.#failures, this.#notices] = [[], [], []];
    [this.#saidBefore, this.#said, this.#isFirst] = [this.#said, new Set(), false];
  }

  /** After a failure that has passed, the same one is news again. */
  forgetWarnings(): void {
    this.#said.clear();
  }
}

function describe(where: string, counts: SyncReport['local']): string[] {
  const parts = Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([word, count]) =>
      word === 'conflict' ? formatCount(count, word) : formatCount(count, word, word),
    );
  return parts.length > 0 ? [`${where}: ${parts.join(', ')}`] : [];
}
