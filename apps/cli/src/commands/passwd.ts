import { FfsError, type Keys } from '@ffs/core';
import type { Command } from 'commander';
import { type CommonOptions, defineCommand, storeCommand } from '../frame/command.ts';
import { confirmOnTerminal, yesOption } from '../frame/consent.ts';
import { interruptSignal } from '../frame/exit.ts';
import { recoveryKeyLines } from '../frame/new-password.ts';
import { table } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { featureOf, type Session, withVolume } from '../frame/session.ts';
import { formatCount, formatTime } from '../frame/units.ts';
import { tellOfKeptImages } from '../history/kept.ts';
import {
  addNewPasswordOptions,
  chooseNewPassword,
  type NewPasswordOptions,
} from '../keys/new-password-options.ts';

type ChangeOptions = NewPasswordOptions & { yes?: boolean };

const ONLY_REKEY_REVOKES =
  'Whoever has an old password and a copy of the old images can still get in. If that matters, run "ffs rekey".';

export function register(program: Command): void {
  const group = defineCommand(program, 'passwd', {
    summary: 'change, add or remove passwords',
    details:
      'The new password comes from --new-password-file, FFS_NEW_PASSWORD or a prompt. ' +
      'If the password is lost, give the recovery key in its place.',
    examples: [
      'ffs passwd vault',
      'ffs passwd vault --password-file old.txt --new-password-file new.txt',
      'ffs passwd add vault --generate-password',
      'ffs passwd list vault',
      'ffs passwd remove vault 3fa1c2d4',
    ],
  }).usage('[command] [options] <store>');

  const changing = storeCommand(group, 'change', {
    summary: 'replace the password',
    details: 'With the recovery key, the new password replaces all others.',
    isDefault: true,
  });
  addNewPasswordOptions(changing).addOption(yesOption()).action(withKeys(change));

  addNewPasswordOptions(
    storeCommand(group, 'add', { summary: 'let one more password open the volume' }),
  ).action(withKeys(add));

  storeCommand(group, 'list', { summary: 'list the passwords by their ids' }).action(
    withKeys(list, { readOnly: true }),
  );

  storeCommand(group, 'remove', { summary: 'remove one password; the last one stays' })
    .argument('<id>', 'as "ffs passwd list" shows it')
    .action((address: string, id: string, options: CommonOptions) =>
      withKeys((keys, session) => remove(keys, session, id))(address, options),
    );

  storeCommand(group, 'recovery-key', { summary: 'print the recovery key again' }).action(
    withKeys(
      async (keys, { out }) => {
        const recoveryKey = keys.recoveryKey();
        out.report({ recoveryKey }, recoveryKeyLines(recoveryKey));
      },
      { readOnly: true },
    ),
  );
}

function withKeys(
  work: (keys: Keys, session: Session, options: ChangeOptions) => Promise<void>,
  access: { readOnly?: boolean } = {},
) {
  return (address: string, options: ChangeOptions) =>
    withVolume(address, options, access, (session) =>
      work(featureOf(session.volume, 'keys'), session, options),
    );
}

async function change(keys: Keys, session: Session, options: ChangeOptions): Promise<void> {
  const { out } = session;
  const before = await keys.passwords();
  if (before.length > 1 && !before.some(({ current }) => current)) {
    out.warn(`The new password replaces all ${before.length} passwords. "ffs passwd add" would keep them.`);
    await confirmOnTerminal('Go on?', options);
  }
  const { password, generated } = await chooseNewPassword(session, options);
  out.progress('Storing the password');
  await keys.changePassword(password, { signal: interruptSignal() });
  const after = await keys.passwords();
  const others = after.length - 1;
  out.summary({ id: after.find(({ current }) => current)?.id, password: generated }, [
    'Changed the password. The recovery key stays the same.',
    ...(others > 0
      ? [`The volume has ${formatCount(others, 'other password')}: see "ffs passwd list".`]
      : []),
    ONLY_REKEY_REVOKES,
  ]);
  await tellOfKeptImages(session);
}

async function add(keys: Keys, session: Session, options: NewPasswordOptions): Promise<void> {
  const before = new Set((await keys.passwords()).map(({ id }) => id));
  const { password, generated } = await chooseNewPassword(session, options);
  session.out.progress('Storing the password');
  await keys.addPassword(password, { signal: interruptSignal() });
  const id = (await keys.passwords()).findLast((entry) => !before.has(entry.id))?.id;
  session.out.summary({ id, password: generated }, [
    `Added the password ${id}. It gives full access to the volume.`,
  ]);
}

async function list(keys: Keys, { out }: Session): Promise<void> {
  const passwords = await keys.passwords();
  out.report(
    passwords.map((entry) => ({ ...entry, time: new Date(entry.time) })),
    table(
      passwords.map(({ id, time, current, removed }) => [
        id,
        `set ${formatTime(time)}`,
        [current && 'in use now', removed && 'removed, but it opens until the next change']
          .filter(Boolean)
          .join('; '),
      ]),
    ),
  );
}

async function remove(keys: Keys, session: Session, start: string): Promise<void> {
  const matches = (await keys.passwords()).filter(({ id }) => start.length >= 4 && id.startsWith(start));
  if (matches.length !== 1) {
    throw new FfsError(
      'ENOENT',
      `No one password has the id ${quote(start)}. "ffs passwd list" shows the ids.`,
    );
  }
  const [{ id }] = matches;
  await keys.removePassword(id);
  session.out.summary({ removed: id }, [`Removed the password ${id}.`, ONLY_REKEY_REVOKES]);
  await tellOfKeptImages(session);
}
