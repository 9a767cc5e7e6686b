import { type Activity, FfsError, type LongTask } from '@ffs/core';
import { describeError, exitStatusOf, raiseExitStatus } from './exit.ts';
import { ProgressLine, type ProgressState } from './progress.ts';
import { printable } from './quote.ts';
import { standardError, standardOutput } from './streams.ts';

const LINES_PER_WRITE = 200;

/** There is one standard error, so there is one progress line, however many outputs. */
const progressLine = new ProgressLine();

/** Everything that a command prints. No text that passes through here can command a terminal. */
export class Output {
  readonly json: boolean;
  readonly quiet: boolean;

  constructor(options: { json?: boolean; quiet?: boolean }) {
    this.json = options.json ?? false;
    this.quiet = options.quiet ?? false;
  }

  /** What the user asked to see: `value` with `--json`, otherwise the lines. */
  report(value: unknown, lines: string[]): void {
    if (this.json) this.line(JSON.stringify(value, null, 2));
    else if (lines.length > 0) this.line(lines.join('\n'));
  }

  /** What a command did. It is a report that `--quiet` leaves out, unless it is JSON. */
  summary(value: unknown, lines: string[]): void {
    this.report(value, this.quiet ? [] : lines);
  }

  /** A report of any length, printed as it comes so that it takes little memory. Resolves with its length. */
  async list<T>(items: AsyncIterable<T>, toJson: (item: T) => unknown, toLine: (item: T) => string) {
    const lines = this.json ? ['['] : [];
    let count = 0;
    try {
      for await (const item of items) {
        if (count++ > 0 && this.json) lines[lines.length - 1] += ',';
        if (lines.length >= LINES_PER_WRITE) {
          this.line(lines.splice(0).join('\n'));
          await this.drained();
          if (standardOutput.isClosed) break;
        }
        lines.push(this.json ? `  ${JSON.stringify(toJson(item))}` : toLine(item));
      }
      if (this.json) lines.push(']');
    } finally {
      if (lines.length > 0) this.line(lines.join('\n'));
    }
    return count;
  }

  /**
   * Shows a new secret at once, whatever `--quiet` says, since the command may not reach its end. With
   * `--json`, or if standard output is closed, it goes to standard error. It throws if nobody can see it.
   */
  secret(lines: string[]): void {
    this.endProgress();
    if (!this.json) this.line(lines.join('\n'));
    if ((this.json || standardOutput.isClosed) && !writeError(lines.join('\n')))
      throw new FfsError('cancelled', 'Stopped, because a new key could not be shown.');
  }

  /** A line on standard output. Put names through `quote` first. */
  line(text: string): void {
    progressLine.clear();
    standardOutput.write(`${printable(text)}\n`);
  }

  /** Resolves when standard output can take more, so that a slow reader holds back a long report. */
  drained(): Promise<void> {
    return standardOutput.drained();
  }

  /** A remark on standard error, unless `--quiet`. */
  note(message: string): void {
    if (!this.quiet) writeError(message);
  }

  warn(message: string): void {
    writeError(`warning: ${message}`);
  }

  /** Reports a failure and raises the exit status. The command may go on. */
  fail(error: unknown): void {
    writeError(`ffs: ${describeError(error)}`);
    raiseExitStatus(exitStatusOf(error));
  }

  get showsProgress(): boolean {
    return !this.quiet && process.stderr.isTTY && process.env.TERM !== 'dumb';
  }

  /** Shows progress on a terminal, until other progress replaces it or `endProgress` is called. */
  progress(state: string | (() => ProgressState)): void {
    if (!this.showsProgress) return;
    progressLine.show(typeof state === 'string' ? () => ({ label: state }) : state);
  }

  /** Shows how far an upload is, from the moment of this call. */
  uploadProgress(activity: () => Pick<Activity, 'pendingBytes' | 'uploadedBytes'>): void {
    const before = activity().uploadedBytes;
    this.progress(() => {
      const { pendingBytes, uploadedBytes } = activity();
      const done = uploadedBytes - before;
      return { label: 'Uploading', done, total: done + pendingBytes, bytes: true };
    });
  }

  endProgress(): void {
    progressLine.stop();
  }

  /** Options for one of the core's long tasks that show its progress. */
  task(signal?: AbortSignal): LongTask {
    let current: ProgressState | undefined;
    return {
      signal,
      onProgress: ({ step, done, total }) => {
        if (current?.label === step) Object.assign(current, { done, total });
        else {
          const state = { label: step, done, total };
          current = state;
          this.progress(() => state);
        }
      },
    };
  }
}

function writeError(message: string): boolean {
  progressLine.clear();
  return standardError.write(`${printable(message)}\n`);
}

/** Lines with the cells of each column padded to one width. */
export function table(rows: string[][], rightAligned: number[] = []): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  }
  const pad = (cell: string, column: number) =>
    rightAligned.includes(column) ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return rows.map((row) => row.map(pad).join('  ').trimEnd());
}
