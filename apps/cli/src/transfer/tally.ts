import { type Change, type Notice, Tally } from '@ffs/client';
import { FfsError } from '@ffs/core';
import { describeError, interruptSignal, systemReason } from '../frame/exit.ts';
import type { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { formatCount, formatSize } from '../frame/units.ts';

const WARNINGS: Record<Exclude<Notice, 'own-folder' | 'too-large'>, string> = {
  vanished: 'vanished before it could be read.',
  'changed-while-read': 'changed while it was read. The next put will store it again.',
  'replaced-later-edit':
    'has a later edit in the volume, which the local file replaces. "ffs log" lists its versions.',
  'owner-not-kept': 'stays yours, like any other file whose owner you may not set. --keep-owners needs root.',
  'mode-not-kept':
    'did not get its mode: the disk refused or ignored it, or a set-id bit would have passed to another owner.',
  'time-not-kept': 'did not get its time, which the disk refused or cannot hold.',
  'attributes-not-kept':
    'lacks an extended attribute or its access list. Some need root or another disk, and a share gives only user.*.',
  'link-not-kept': 'is a copy, since this disk cannot make it a hard link.',
  'attributes-unseen':
    'is stored without extended attributes and access lists. Install FFS with its optional dependencies to keep them.',
  'socket-left-out':
    'is a socket, and is left out. A volume holds one only in format 2 ("ffs upgrade"), and a tar never.',
  'not-taken-back':
    'is left out whole, so no pattern with ! takes back a path in it. Exclude its contents instead, with /* after it.',
  'pattern-matches-nothing':
    'matches nothing: it names no file, has .. or a link in it, or starts above the source. Start it with ./, which stands for the source.',
  'pattern-is-ambiguous':
    'is taken as a full path, though the source also holds a folder that it may mean. Start it with ./, which stands for the source.',
  'listed-but-excluded':
    'is asked for by --files-from, but is not stored, since a pattern or --exclude-caches leaves it out.',
  'mount-point': 'is a mount point, so nothing in it is deleted.',
  'nothing-deleted': 'keeps the files that the volume lacks, since part of the volume is damaged.',
};

/** These tend to concern every file or none, so only the first few are printed. */
const MOST_PRINTED: Partial<Record<Notice, number>> = {
  'owner-not-kept': 1,
  'mode-not-kept': 10,
  'time-not-kept': 10,
  'attributes-not-kept': 10,
  'link-not-kept': 10,
  'listed-but-excluded': 10,
};

/** A tally that prints what happens, and ends its transfer at an interrupt. */
export class PrintedTally extends Tally {
  /** Filled only for JSON. */
  readonly #lists: object;

  constructor(out: Output, { dryRun, verbose }: { dryRun?: boolean; verbose?: boolean } = {}) {
    const changes = dryRun || verbose ? ([] as { change: Change; path: string }[]) : undefined;
    const failures: { path: string; code?: string; message: string }[] = [];
    const notices: { notice: Notice; path: string }[] = [];
    const seen = new Map<Notice, number>();
    super({
      signal: interruptSignal(),
      drained: () => out.drained(),
      onChange(change, path) {
        if (out.json) changes?.push({ change, path });
        else if (changes) out.line(`${change.padEnd(8)} ${quote(path)}`);
      },
      onNotice(notice, path) {
        if (out.json) notices.push({ notice, path });
        const [count, most] = [(seen.get(notice) ?? 0) + 1, MOST_PRINTED[notice] ?? Infinity];
        seen.set(notice, count);
        if (notice === 'own-folder')
          out.note(`Leaving out ${quote(path)}, which is the store itself or a mount of it.`);
        else if (notice === 'too-large')
          out.note(`Leaving out ${quote(path)}, which is larger than the limit.`);
        else if (count <= most) out.warn(`${quote(path)} ${WARNINGS[notice]}`);
        else if (count === most + 1 && most > 1) out.warn('So it is with more files. --json names them all.');
      },
      onFailure(error, path) {
        const worded =
          error instanceof FfsError ? error : new Error(`${quote(path)}: ${systemReason(error)}`);
        if (out.json)
          failures.push({
            path,
            code: (error as NodeJS.ErrnoException).code,
            message: describeError(worded),
          });
        out.fail(worded);
      },
    });
    this.#lists = { changes, failures, notices };
  }

  toJSON(): object {
    return { ...this.counts, bytes: this.bytes, interrupted: this.signal.aborted, ...this.#lists };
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
