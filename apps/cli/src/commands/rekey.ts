import { FfsError, hasCode, type RekeyPlan, type Secret } from '@ffs/core';
import { type Command, Option } from 'commander';
import { limitUploadOption, storeCommand } from '../frame/command.ts';
import { confirm, confirmOnTerminal, yesOption } from '../frame/consent.ts';
import { interruptSignal } from '../frame/exit.ts';
import { recoveryKeyLines } from '../frame/new-password.ts';
import { givenPassword, passwordVariable } from '../frame/password.ts';
import { canAsk } from '../frame/prompt.ts';
import { quote } from '../frame/quote.ts';
import { featureOf, openSession, requireWritable, type Session, withVolume } from '../frame/session.ts';
import { formatSize, formatTime } from '../frame/units.ts';
import { tellOfKeptImages } from '../history/kept.ts';
import {
  addNewPasswordOptions,
  chooseNewPassword,
  type NewPasswordOptions,
  newPasswordSource,
} from '../keys/new-password-options.ts';
import { journalIsBusy } from '../mount/finish.ts';

interface RekeyOptions extends NewPasswordOptions {
  dryRun?: boolean;
  undo?: boolean;
  yes?: boolean;
}

export function register(program: Command): void {
  const command = storeCommand(program, 'rekey', {
    summary: 'move the volume to fresh keys',
    details:
      'It copies the volume with its history, and then deletes the old one. Only the new password and a new ' +
      'recovery key open the copy, and all shares end. If it is interrupted, run it again with the same passwords, or undo it.',
    examples: [
      'ffs rekey vault --dry-run',
      'ffs rekey vault',
      'ffs rekey vault --password-file old.txt --new-password-file new.txt --yes',
    ],
  })
    .option('-n, --dry-run', 'only say what it needs and what will end')
    .addOption(new Option('--undo', 'give up an interrupted rekey, and delete its copy').conflicts('dryRun'));
  addNewPasswordOptions(command)
    .addOption(limitUploadOption())
    .addOption(yesOption())
    .action((address: string, options: RekeyOptions) => (options.undo ? undo : rekey)(address, options));
}

function undo(address: string, options: RekeyOptions): Promise<void> {
  return withVolume(address, options, {}, async ({ volume, out }) => {
    out.progress('Deleting the copy');
    const undone = await featureOf(volume, 'keys').undoRekey();
    out.summary({ undone }, [
      undone
        ? 'The rekey is undone and its copy is deleted. The passwords, the recovery key and the shares still open the volume.'
        : 'No rekey is unfinished, so nothing was changed.',
    ]);
  });
}

async function rekey(address: string, options: RekeyOptions): Promise<void> {
  const { session, plan, isCopy } = await openOldOrCopy(address, options);
  try {
    const { volume, store, secret, out } = session;
    const keys = featureOf(volume, 'keys');
    const { freeBytes } = await store.space();
    if (options.dryRun) return out.report(planToJson(plan, freeBytes), describe(plan, freeBytes));
    requireWritable(volume);
    const isDeleting = plan.unfinished === 'deleting';
    const keepsPassword =
      isCopy || (isDeleting && !namesNewPassword(options) && plan.passwords.some(({ current }) => current));
    let chosen: { password: string; generated?: string } | undefined = keepsPassword
      ? { password: secret.password ?? '', generated: undefined }
      : undefined;
    // The new password decides whether anything ends.
    if (isDeleting && !options.generatePassword) chosen ??= await passwordFor(session, plan, options);
    const onlyDeletes = keepsPassword || (chosen !== undefined && chosen.password === secret.password);
    if (onlyDeletes) out.note('Finishing an interrupted rekey, by deleting the old volume.');
    else {
      await requireNothingPending(session);
      await announce(session, plan, freeBytes, options);
    }
    const { password, generated } = chosen ?? (await passwordFor(session, plan, options));

    out.progress('Copying');
    const onRecoveryKey = (key: string) => out.secret([...recoveryKeyLines(key), '']);
    const { recoveryKey, oldVolumeKeptUntil: keptUntil } = await keys
      .rekey(password, { ...out.task(interruptSignal()), onRecoveryKey })
      .catch((error) => {
        if (hasCode(error, 'cancelled', 'unreachable', 'restricted', 'full')) {
          out.warn('The rekey has not finished, and nothing is lost. Run it again with the same passwords.');
        }
        throw error;
      });
    if (!onlyDeletes && recoveryKey === keys.recoveryKey()) {
      out.warn(
        'The new password opened this volume already, so this only finished the interrupted rekey. The recovery key, passwords and shares listed above have not ended. To end them, run it again.',
      );
    }
    if (keptUntil) {
      out.warn(
        `The old images stay for now, since the host may yet list a change that another device has just stored. Run "ffs gc" after ${formatTime(keptUntil)}: it takes any such change over and deletes them. Until then the old recovery key can decrypt them. If no other device has written lately, "ffs gc --grace 0" does it now.`,
      );
    }
    out.summary({ recoveryKey, password: generated, oldVolumeKeptUntil: keptUntil && new Date(keptUntil) }, [
      keptUntil
        ? 'The volume has fresh keys. The old passwords and shares have ended.'
        : 'The volume has fresh keys, and the old one is deleted. The old recovery key opens nothing in this store.',
      'Copies and published sites keep the old keys until you replace them.',
    ]);
    await tellOfKeptImages(session);
  } finally {
    await session.close();
  }
}

async function openWithPlan(address: string, options: RekeyOptions, secret?: Secret) {
  const session = await openSession(address, options, { readOnly: options.dryRun, secret });
  try {
    return { session, plan: await featureOf(session.volume, 'keys').planRekey() };
  } catch (error) {
    await session.close();
    throw error;
  }
}

/** Late in a rekey only the new password opens a whole volume, and the same command line must still finish it. */
async function openOldOrCopy(address: string, options: RekeyOptions) {
  try {
    const old = await openWithPlan(address, options);
    const isRemnant = old.plan.unfinished === 'copying' && old.plan.passwords.length === 0;
    if (!isRemnant) return { ...old, isCopy: false };
    await old.session.close();
    throw new FfsError(
      'no-volume',
      'A rekey has begun to delete this volume. Finish it with the new password.',
    );
  } catch (error) {
    const password =
      hasCode(error, 'no-volume', 'damaged', 'rolled-back') &&
      (await givenPassword(newPasswordSource(options)));
    if (!password) throw error;
    const copy = await openWithPlan(address, options, { password }).catch(() => Promise.reject(error));
    if (copy.plan.unfinished === 'deleting') return { ...copy, isCopy: true };
    await copy.session.close();
    copy.session.out.note('The new password opens a volume already, so an earlier rekey may have finished.');
    throw error;
  }
}

/** A mount would turn read-only, and its journal is best published while the images it builds on are there. */
async function requireNothingPending({ pending }: Session): Promise<void> {
  const { mounts, abandonedJournals, busyJournals } = await pending();
  const [mount] = mounts;
  if (mount)
    throw new FfsError('EBUSY', `The volume is mounted on ${quote(mount.mountPoint)}. Unmount it first.`);
  if (busyJournals > 0) throw journalIsBusy();
  if (abandonedJournals > 0) {
    throw new FfsError(
      'EBUSY',
      'An interrupted mount left changes on this machine, which should be stored before a rekey. Run "ffs sync STORE" first.',
    );
  }
}

function namesNewPassword({ generatePassword, newPasswordFile }: RekeyOptions): boolean {
  return Boolean(generatePassword || newPasswordFile !== undefined || passwordVariable('FFS_NEW_PASSWORD'));
}

async function announce(
  { out }: Session,
  plan: RekeyPlan,
  freeBytes: number | undefined,
  options: RekeyOptions,
) {
  if (plan.unfinished === 'copying')
    out.warn(
      'An earlier rekey was interrupted. The same new password resumes it; another starts over, and deletes what it copied at the end. --undo gives it up.',
    );
  for (const line of describe(plan, freeBytes)) out.note(line);
  if (!plan.unfinished && freeBytes !== undefined && freeBytes < plan.bytesNeeded) {
    throw new FfsError(
      'full',
      'The store has too little room for the copy. Make room, or run "ffs gc" first.',
    );
  }
  // That other people lose their access is more than a script has asked for.
  const affectsOthers = plan.passwords.length > 1 || plan.shares.length > 0;
  await (affectsOthers ? confirm : confirmOnTerminal)('End these and rekey?', options);
}

/** A script that gives no new password keeps the one in use. */
async function passwordFor(session: Session, plan: RekeyPlan, options: RekeyOptions) {
  const { password } = session.secret;
  if (namesNewPassword(options) || canAsk() || !password || !plan.passwords.some(({ current }) => current)) {
    return chooseNewPassword(session, options);
  }
  session.out.warn(
    'No new password was given, so the one in use stays. If it has leaked, rekey with --new-password-file.',
  );
  return { password, generated: undefined };
}

function describe({ bytesNeeded, passwords, shares }: RekeyPlan, freeBytes: number | undefined): string[] {
  const room = freeBytes === undefined ? '' : ` The store has ${formatSize(freeBytes)} free.`;
  return [
    `The copy needs about ${formatSize(bytesNeeded)} until the old volume is deleted.${room}`,
    'No other device may be writing meanwhile. These will end:',
    '  the recovery key',
    ...passwords.map(
      ({ id, time, current }) =>
        `  the password ${id}, set ${formatTime(time)}${current ? ' (in use now)' : ''}`,
    ),
    ...shares.map(({ id, path }) => `  the share ${id} of ${quote(path)}`),
  ];
}

function planToJson(
  { bytesNeeded, unfinished, passwords, shares }: RekeyPlan,
  freeBytes: number | undefined,
) {
  return {
    bytesNeeded,
    freeBytes,
    unfinished,
    passwords: passwords.map((entry) => ({ ...entry, time: new Date(entry.time) })),
    shares: shares.map(({ id, path }) => ({ id, path })),
  };
}
