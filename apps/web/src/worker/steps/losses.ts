import { formatCount } from '../../format.ts';
import { isWithin } from '../../paths.ts';
import type { Step } from '../../steps/types.ts';
import type { Changes } from './changes.ts';

/** The files whose data was freed or rolled back while steps waited, and which step each belongs to. */
export class Losses {
  readonly #changes = new WeakMap<Step, Changes>();
  readonly #lost = new WeakMap<Step, string[]>();

  follow(step: Step, changes: Changes): void {
    this.#changes.set(step, changes);
  }

  /** A path goes to the last step that changed it. Unless that wrote it, any step that misses a file is told too. */
  async add(pending: Step[], paths: string[]): Promise<void> {
    const lost = new Set(paths);
    const written = new Map(pending.map((step) => [step, this.#changes.get(step)?.filled]));
    const unsure: Step[] = [];
    for (const step of pending) if (!(await this.#areInPlace(step, lost))) unsure.push(step);
    for (const path of paths) {
      const last = pending.findLast((step) => this.#changes.get(step)?.touches(path));
      const isItsOwn = last && written.get(last)?.some((top) => isWithin(path, top));
      for (const step of isItsOwn ? [last] : new Set([...unsure, ...(last ? [last] : [])]))
        this.#lost.set(step, [...(this.#lost.get(step) ?? []), path]);
    }
  }

  /** Whether each of the step's files is where it was written, or is `lost` from there. Unknown after a reload. */
  async #areInPlace(step: Step, lost: Set<string>): Promise<boolean> {
    const changes = this.#changes.get(step);
    if (!changes) return !step.recovered;
    for (const path of changes.filled)
      if (!lost.has(path) && !(await changes.volume.stat(path).catch(() => undefined))) return false;
    return true;
  }

  /** The step's own error, and what it has lost. */
  errorOf(step: Step): string | undefined {
    const lost = this.#lost.get(step);
    if (!lost) return step.error;
    const loss = `${formatCount(lost.length, 'file')} cannot be read, since the data was freed or rolled back meanwhile: ${lost[0]}`;
    return step.error ? `${step.error} ${loss}` : loss;
  }

  /** Whether every file that the step wrote is lost. */
  isTotal(step: Step): boolean {
    const lost = new Set(this.#lost.get(step));
    const filled = lost.size > 0 ? (this.#changes.get(step)?.filled ?? []) : [];
    return filled.length > 0 && filled.every((path) => lost.has(path));
  }
}
