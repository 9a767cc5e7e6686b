import { approvePruning } from '@ffs/client';
import { memberCheckOf } from '@ffs/client/node';
import type { Store, StoredImage } from '@ffs/core';
import type { CopyReport, HostStore } from '@ffs/stores';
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

/** Checks the source before anything is deleted for its sake, if a password was given. It asks for none. */
export function checkingSource(source: HostStore, options: CommonOptions, out: Output) {
  async function beforePruning(outdated: StoredImage[], target: Store): Promise<void> {
    if (options.acceptRollback) return;
    const password = await givenPassword(mainPassword(options));
    const [pruning, task] = [{ source, target, outdated }, out.task(interruptSignal())];
    if (password && (await approvePruning(deviceOf(options), { password }, pruning, task))) return;
    out.note(
      `Without the password of ${quote(source.address)}, an image that it has lost looks like one that it has ` +
        'deleted. Give it with --password-file or FFS_PASSWORD to have that checked before any is deleted here.',
    );
  }
  return { beforePruning };
}

export function warnOfGaps({ unreadable, absentMembers, poolChanged }: CopyReport, out: Output): void {
  if (poolChanged) {
    out.warn(
      'The pool may have gained a member, whose images were not copied, so nothing was deleted. Run "ffs ls ' +
        '--join-pool" on the pool here, and try again. If its volumes differ in their members, make those the same.',
    );
    raiseExitStatus(EXIT.store);
  }
  for (const name of unreadable) {
    out.warn(`${quote(name)} is missing or cut short, and was not copied. Run "ffs repair" on the source.`);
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
