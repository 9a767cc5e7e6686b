import { approvePruning, joinsAnotherVolume, Onlooker, requireSafeTarget } from '@ffs/client';
import { memberCheckOf } from '@ffs/client/node';
import type { Store, StoredImage } from '@ffs/core';
import type { CopyOptions, CopyReport, HostStore } from '@ffs/stores';
import { withAdvice } from '../frame/advice.ts';
import type { CommonOptions } from '../frame/command.ts';
import { deviceOf } from '../frame/device.ts';
import { EXIT, interruptSignal, raiseExitStatus } from '../frame/exit.ts';
import type { Output } from '../frame/output.ts';
import { givenPassword, mainPassword } from '../frame/password.ts';
import { quote } from '../frame/quote.ts';
import { formatCount, formatSize } from '../frame/units.ts';

export function describeCopy({ copied, bytes, unchanged, pruned }: CopyReport): string {
  return `${formatCount(copied, 'image')} copied (${formatSize(bytes)}), ${unchanged} already there, ${pruned} deleted.`;
}

/** How a copy tells that its source has gained a member. Where it cannot, one that `prunes` says so first. */
export async function checkingMembers(source: HostStore, prunes: boolean | undefined, out: Output) {
  const mayLackMembers = await memberCheckOf(source);
  const { members } = source.traits;
  if (prunes && members && !mayLackMembers) {
    out.warn(
      `This takes ${members.map((member) => quote(member)).join(', ')} for the whole pool, and deletes from the ` +
        'target what any further member holds. To have that checked from now on, run "ffs ls" on the pool here once.',
    );
  }
  return { mayLackMembers };
}

/** What a given password shows of the source and its target. It asks for none. */
export async function checkingWithPassword(source: HostStore, options: CommonOptions, out: Output) {
  const password = await givenPassword(mainPassword(options));
  const onlooker = password ? new Onlooker(deviceOf(options), { password }) : undefined;
  const beforeCopying: CopyOptions['beforeCopying'] = async (copy) => {
    if (onlooker && !options.acceptRollback) await requireSafeTarget(onlooker, { source, ...copy });
    if (copy.prune || !joinsAnotherVolume(copy)) return;
    out.warn(
      `${quote(copy.target.address)} holds another volume. A password that both have will open only one of them ` +
        'there, and the other will need its recovery key. In that case, give each a target of its own.',
    );
  };
  async function warnIfPart(): Promise<void> {
    const pool = (await onlooker?.glance(source))?.store.traits.partOfPool;
    if (!pool) return;
    out.warn(
      withAdvice(
        `${quote(source.address)} holds only a part of the pool ${pool}, and so does the copy.`,
        'open-pool',
      ),
    );
    raiseExitStatus(EXIT.store);
  }
  async function beforePruning(outdated: StoredImage[], target: Store): Promise<StoredImage[]> {
    if (options.acceptRollback) return outdated;
    if (!onlooker) {
      // Release 1 mirrors with no password, and scripts count on that to take old keys out of a copy.
      out.note(
        `Without the password of ${quote(source.address)}, an image that it has lost looks like one that it has ` +
          'deleted. Give it with --password-file or FFS_PASSWORD to have that checked before any is deleted here.',
      );
      return outdated;
    }
    const going = await approvePruning(onlooker, { source, target, outdated }, out.task(interruptSignal()));
    if (going.length < outdated.length) {
      out.warn(
        `${quote(target.address)} keeps ${formatCount(outdated.length - going.length, 'image')} that ` +
          `${quote(source.address)} lacks, old keys and shares perhaps among them, since this password does not ` +
          'open their volume. Run this again with its own, or add --accept-rollback to delete them unchecked.',
      );
    }
    return going;
  }
  return { beforeCopying, beforePruning, warnIfPart };
}

export function warnOfGaps(report: CopyReport, out: Output): void {
  const { unreadable, absentMembers, absentTargetMembers = [], poolChanged } = report;
  for (const member of absentTargetMembers) {
    out.warn(
      `${quote(member)} does not answer or shows no images, so nothing was deleted, and old passwords and shares may ` +
        'still open the target. Bring it back, or if it is new, run "ffs repair" on the target. Then try again.',
    );
    raiseExitStatus(EXIT.store);
  }
  if (poolChanged) {
    out.warn(
      'The pool may have gained a member, whose images were not copied, so nothing was deleted. Run "ffs ls ' +
        '--join-pool" on the pool here, and try again. If its volumes differ in their members, make those the same.',
    );
    raiseExitStatus(EXIT.store);
  }
  for (const name of unreadable) {
    out.warn(
      `${quote(name)} is missing, cut short or corrupt, so the target has no sound copy. Run "ffs repair" on the source.`,
    );
    raiseExitStatus(EXIT.damage);
  }
  for (const member of absentMembers) {
    out.warn(
      `The images in ${quote(member)} were not copied, since it does not answer or has lost them. Bring it back, ` +
        'or run "ffs repair" on the source.',
    );
    raiseExitStatus(EXIT.store);
  }
}
