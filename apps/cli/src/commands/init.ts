import { defaultRedundancy, isFlickr, makeVolume } from '@ffs/client';
import { FfsError, type Redundancy } from '@ffs/core';
import { isPool } from '@ffs/stores';
import { requireWorkingStore } from '@ffs/stores/doctor';
import { type Command, Option } from 'commander';
import { withAdvice } from '../frame/advice.ts';
import { type CommonOptions, storeCommand } from '../frame/command.ts';
import { deviceOf, findOptionsOf } from '../frame/device.ts';
import { interruptSignal } from '../frame/exit.ts';
import { checkNewName, saveName } from '../frame/names.ts';
import { generatePassphrase, readNewPassword, recoveryKeyLines } from '../frame/new-password.ts';
import { Output } from '../frame/output.ts';
import { givenPassword, mainPassword } from '../frame/password.ts';
import { canAsk } from '../frame/prompt.ts';
import { quote } from '../frame/quote.ts';
import { singleCopyWarnings } from '../frame/safety.ts';
import { withStore } from '../frame/store.ts';
import { standardOutput } from '../frame/streams.ts';
import { formatCount, formatRedundancy, parseRedundancy } from '../frame/units.ts';

interface InitOptions extends CommonOptions {
  redundancy?: Redundancy;
  compression: boolean;
  private?: boolean;
  force?: boolean;
  generatePassword?: boolean;
  newSalt?: boolean;
  formatVersion?: '1' | '2';
  name?: string;
}

export function register(program: Command): void {
  storeCommand(program, 'init', {
    summary: 'make a new volume',
    details:
      'It asks for a password and prints a recovery key. ' +
      'With another password, it makes an independent volume in the same store.',
    examples: [
      'ffs init /mnt/backup/vault --name vault',
      'ffs init flickr:',
      'ffs init s3://bucket/vault --redundancy 8+2 --password-file ~/.vault-password',
      'ffs init ./old-style --format classic',
    ],
  })
    .option(
      '--redundancy <K+M>',
      'M spare images for every K, or "none" (default: 8+1 on Flickr, otherwise none)',
      parseRedundancy,
    )
    .option('--no-compression', 'store data without compressing it')
    .option('--private', 'on Flickr, keep the photos private; the web app then needs "ffs serve"')
    .option('--generate-password', 'make up a passphrase and print it')
    .option('--force', 'take a guessable password although the store is public')
    .option('--new-salt', "choose a random salt, not that of the store's other images")
    .addOption(
      new Option(
        '--format-version <number>',
        'make a format 1 volume, which the first release of FFS can use too',
      ).choices(['1', '2']),
    )
    .option('--name <name>', 'save a short name for the store')
    .action(init);
}

async function init(address: string, options: InitOptions): Promise<void> {
  await checkOptions(address, options);
  const out = new Output(options);
  const extra = { create: true, flickr: { private: options.private } };
  await withStore(address, options, extra, async (store) => {
    if (!store.traits.writable)
      throw new FfsError('EROFS', `${store.address} is read-only, so no volume can be made there.`);
    if (options.private && !isFlickr(store)) throw new FfsError('usage', '--private is for Flickr only.');
    if (options.format === 'classic' && isPool(store))
      throw new FfsError('usage', 'The classic format cannot be pooled.');
    const generated = options.generatePassword ? await generatePassphrase() : undefined;
    const password =
      generated ?? (await readNewPassword(mainPassword(options), { store, force: options.force, out }));

    const classic = options.format === 'classic';
    const redundancy = classic ? parseRedundancy('none') : (options.redundancy ?? defaultRedundancy(store));
    const settings = classic ? undefined : { redundancy, compression: options.compression };
    const signal = interruptSignal();
    out.progress('Trying the store');
    for (const warning of await requireWorkingStore(store, signal)) out.warn(warning);
    out.progress('Making the volume');
    let joinedSalt: string | undefined;
    await makeVolume(deviceOf(options), store, password, {
      ...findOptionsOf(options),
      settings,
      signal,
      newSalt: options.newSalt,
      formatVersion: options.formatVersion && (options.formatVersion === '1' ? 1 : 2),
      onJoinSalt(salt, images) {
        joinedSalt = salt;
        out.warn(
          `The new volume joins the salt ${salt} of ${formatCount(images, 'image')} in this store. If you did not ` +
            'put them there, whoever did can have prepared password guesses: make a volume with --new-salt and ' +
            'another password instead.',
        );
      },
      async onCreated(volume) {
        // The key is shown before anything else can fail, and whatever --quiet says.
        const recoveryKey = volume.keys?.recoveryKey();
        const kind = classic ? 'a classic volume' : 'a volume';
        const spares = redundancy.parity > 0 ? `, with ${formatRedundancy(redundancy)} redundancy` : '';
        const lines = [
          `Made ${kind} in ${quote(store.address)}${spares}.`,
          ...(generated ? ['', 'Passphrase:', '', `    ${generated}`] : []),
          ...(recoveryKey ? ['', ...recoveryKeyLines(recoveryKey), ''] : []),
        ];
        out.endProgress();
        out.report(
          {
            store: store.address,
            format: volume.format,
            formatVersion: volume.formatVersion,
            redundancy: formatRedundancy(redundancy),
            recoveryKey,
            password: generated,
            joinedSalt,
          },
          lines,
        );
        if (standardOutput.isClosed) out.secret(lines);
        if (classic)
          for (const warning of (await volume.status()).warnings)
            out.warn(withAdvice(warning, 'import-classic'));
      },
    });
    if (options.name) await saveName(options.name, store.address);
    for (const warning of singleCopyWarnings(store, redundancy)) out.note(warning);
  });
}

/** What can be refused before a folder is made. */
async function checkOptions(address: string, options: InitOptions): Promise<void> {
  if (options.format === 'classic' && options.redundancy?.parity) {
    throw new FfsError('usage', 'The classic format has no redundancy. Leave out --redundancy or --format.');
  }
  if (options.format === 'classic' && options.newSalt) {
    throw new FfsError('usage', 'The classic format has no shared salt. Leave out --new-salt or --format.');
  }
  if (options.format === 'classic' && options.formatVersion) {
    throw new FfsError(
      'usage',
      'The classic format has no versions. Leave out --format-version or --format.',
    );
  }
  if (options.generatePassword && options.passwordFile !== undefined) {
    throw new FfsError('usage', 'Give --generate-password or --password-file, not both.');
  }
  if (!options.generatePassword && !canAsk() && (await givenPassword(mainPassword(options))) === undefined) {
    throw new FfsError(
      'usage',
      `There is no terminal to ask for the password of ${quote(address)}. Give --password-file, FFS_PASSWORD or --generate-password.`,
    );
  }
  if (options.name !== undefined) await checkNewName(options.name, options);
}
