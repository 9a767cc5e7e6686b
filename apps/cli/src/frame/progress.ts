import { printable } from './quote.ts';
import { formatDuration, formatSize } from './units.ts';

export interface ProgressState {
  label: string;
  /** Without a total there is a spinner and no bar. */
  done?: number;
  total?: number;
  /** Whether `done` and `total` are bytes, which adds a rate. */
  bytes?: boolean;
}

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const BAR_WIDTH = 20;
const FRAME_MS = 100;
const ERASE_LINE = '\r\x1b[K';
const [NO_WRAP, WRAP] = ['\x1b[?7l', '\x1b[?7h'];

/** The one line of standard error that shows what is going on. Messages clear it before they print. */
export class ProgressLine {
  #timer: NodeJS.Timeout | undefined;
  #drawn = false;

  /** Replaces what is shown. `state` is asked ten times a second. */
  show(state: () => ProgressState): void {
    clearInterval(this.#timer);
    const started = Date.now();
    this.#timer = setInterval(() => {
      const line = printable(renderProgress(state(), Date.now() - started)).replaceAll('\n', ' ');
      // The terminal clips the line itself: only it knows how wide each character is.
      process.stderr.write(`${ERASE_LINE}${NO_WRAP}${line}${WRAP}`);
      this.#drawn = true;
    }, FRAME_MS).unref();
  }

  clear(): void {
    if (this.#drawn) process.stderr.write(ERASE_LINE);
    this.#drawn = false;
  }

  stop(): void {
    clearInterval(this.#timer);
    this.clear();
  }
}

export function renderProgress({ label, done, total, bytes }: ProgressState, elapsedMs: number): string {
  const parts = [`${SPINNER[Math.floor(elapsedMs / FRAME_MS) % SPINNER.length]} ${label}`];
  if (done !== undefined) {
    const amount = bytes ? formatSize : String;
    if (total) {
      const fraction = Math.min(1, done / total);
      const bar = '█'.repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
      parts.push(`${bar} ${Math.floor(fraction * 100)}%`);
    }
    parts.push(total ? `${amount(done)} / ${amount(total)}` : amount(done));
    if (done > 0 && elapsedMs >= 1000) {
      if (bytes) parts.push(`${formatSize((done * 1000) / elapsedMs)}/s`);
      if (total && total > done) parts.push(`${formatDuration(((total - done) * elapsedMs) / done)} left`);
    }
  }
  return parts.join('  ');
}
