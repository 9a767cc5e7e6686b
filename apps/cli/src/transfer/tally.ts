import { type Change, type Notice, Tally } from '@ffs/client';
import { FfsError } from '@ffs/core';
import { interruptSignal, systemReason } from '../frame/exit.ts';
import type { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { formatCount, formatSize } from '../frame/units.ts';

const WARNINGS: Record<Exclude<Notice, 'own-folder'>, string> = {
  vanished: 'vanished before it could be read.',
  'changed-while-read': 'changed while it was read. The next put will store it again.',
  'replaced-later-edit':
    'has a later edit in the volume, which the local file replaces. "ffs log" lists its versions.',
  'owner-not-kept': 'stays yours, like any other file whose owner you may not set. --keep-owners needs root.',
};

/** A tally that prints what happens, and ends its transfer at an interrupt. */
export class PrintedTally extends Tally {
  readonly #changes: { change: Change; path: string }[] | undefined;

  constructor(out: Output, { dryRun, verbose }: { dryRun?: boolean; verbose?: boolean } = {}) {
    const changes = dryRun || verbose ? ([] as { change: Change; path: string }[]) : undefined;
    let hasWarnedOfOwners = false;
    super({
      signal: interruptSignal(),
      drained: () => out.drained(),
      onChange(change, path) {
        if (out.json) changes?.push({ change, path });
        else if (changes) out.line(`${change.padEnd(8)} ${quote(path)}`);
      },
      onNotice(notice, path) {
        if (notice === 'owner-not-kept') {
          if (hasWarnedOfOwners) return;
          hasWarnedOfOwners = true;
        }
        if (notice !== 'own-folder') out.warn(`${quote(path)} ${WARNINGS[notice]}`);
        else out.note(`Leaving out ${quote(path)}, which is the store itself or a mount of it.`);
      },
      onFailure(error, path) {
        out.fail(error instanceof FfsError ? error : new Error(`${quote(path)}: ${systemReason(error)}`));
      },
    });
    this.#changes = changes;
  }

  toJSON(): object {
    return { ...this.counts, bytes: this.bytes, interrupted: this.signal.aborted, changes: this.#changes };
  }

  /** `3 files (1.2 MiB), 2 unchanged, 1 failed` */
  describe(): string {
    const { added, replaced, updated, unchanged, deleted, directories, failed } = this.counts;
    const others = Object.entries({ updated, unchanged, deleted, failed }).filter(([, count]) => count > 0);
    return [
      `${formatCount(added + replaced, 'file')} (${formatSize(this.bytes)})`,
      ...(directories > 0 ? [formatCount(directories, 'new folder')] : []),
      ...others.map(([word, count]) => formatCount(count, word, word)),
    ].join(', ');
  }
}
