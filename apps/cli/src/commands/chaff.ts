import { randomInt } from 'node:crypto';
import { defaultRedundancy } from '@ffs/client';
import { addChaff, FfsError, type Volume } from '@ffs/core';
import type { Command } from 'commander';
import { type CommonOptions, defineCommand, limitUploadOption, storeCommand } from '../frame/command.ts';
import { interruptSignal } from '../frame/exit.ts';
import { Output } from '../frame/output.ts';
import { mainPassword, readPassword } from '../frame/password.ts';
import { featureOf, openSession, requireWritable, unlockOptionsOf } from '../frame/session.ts';
import { withStore } from '../frame/store.ts';
import { formatSize, parseSize } from '../frame/units.ts';

export function register(program: Command): void {
  const group = defineCommand(program, 'chaff', {
    summary: 'add a filler volume that no password opens',
    details:
      'Its images look like those of any other volume. Its key is printed once, and is needed to remove it.',
    examples: [
      'ffs chaff vault',
      'ffs chaff vault --size 500M',
      'ffs chaff remove vault --password-file chaff-key.txt',
    ],
  }).usage('[command] [options] <store>');

  storeCommand(group, 'add', { summary: 'add chaff', details: 'It needs no password.', isDefault: true })
    .option('--size <size>', 'how much, such as 500M (default: a random size from 8M to 40M)', parseSize)
    .addOption(limitUploadOption())
    .action(add);

  storeCommand(group, 'remove', {
    summary: 'delete chaff, with its key in the place of the password',
    details: 'It refuses any volume that is not chaff.',
  }).action(remove);
}

function add(address: string, options: CommonOptions & { size?: number }): Promise<void> {
  const out = new Output(options);
  const bytes = options.size ?? randomInt(parseSize('8M'), parseSize('40M'));
  return withStore(address, options, {}, async (store) => {
    const { freeBytes = Number.POSITIVE_INFINITY } = await store.space();
    if (bytes > freeBytes) {
      throw new FfsError('full', `The store has only ${formatSize(freeBytes)} free. Give a smaller --size.`);
    }
    const key = await addChaff(store, bytes, {
      ...unlockOptionsOf(store, options),
      ...out.task(interruptSignal()),
      settings: { redundancy: defaultRedundancy(store) },
      onRecoveryKey: (key) =>
        out.secret([
          'Key of the chaff:',
          '',
          `    ${key}`,
          '',
          'It is shown only once. "ffs chaff remove" needs it, and whoever sees it can tell that these images are chaff.',
        ]),
    });
    out.summary({ key, bytes }, [`Added ${formatSize(bytes)} of chaff.`]);
  });
}

async function remove(address: string, options: CommonOptions): Promise<void> {
  const secret = { password: await readPassword(mainPassword(options), 'Key of the chaff:') };
  const { volume, out, close } = await openSession(address, options, { secret });
  try {
    const keys = featureOf(volume, 'keys');
    if (!(await isChaff(volume))) {
      throw new FfsError(
        'usage',
        'That opens a real volume, so nothing was removed. Give the key that "ffs chaff" printed.',
      );
    }
    requireWritable(volume);
    const { storedBytes } = await volume.status();
    out.progress('Deleting');
    await keys.destroy();
    out.summary({ removedBytes: storedBytes }, [`Removed ${formatSize(storedBytes)} of chaff.`]);
  } finally {
    await close();
  }
}

/** A password or recovery key left in the environment must not delete its volume. */
async function isChaff(volume: Volume): Promise<boolean> {
  const keys = featureOf(volume, 'keys');
  const passwords = await keys.passwords();
  if (passwords.length > 1 || passwords.some(({ current }) => current)) return false;
  // Every command leaves a message with its version, and `addChaff` leaves none.
  const states = await featureOf(volume, 'history').log();
  if (states.some(({ kind, message, files }) => kind === 'snapshot' || message !== '' || files > 1))
    return false;
  let hasFiller = false;
  for await (const { name, kind } of volume.list('/')) {
    if (name !== 'chaff' || kind !== 'file') return false;
    hasFiller = true;
  }
  // Chaff from the first release has no mark, so only its file tells it from an empty volume.
  return keys.isMarkedAsChaff() || (hasFiller && !volume.behind);
}
