import { refuseLoneMember } from '@ffs/client/node';
import { FfsError } from '@ffs/core';
import { publishSite } from '@ffs/stores';
import type { Command } from 'commander';
import { type CommonOptions, storeCommand } from '../frame/command.ts';
import { interruptSignal } from '../frame/exit.ts';
import { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { withStore } from '../frame/store.ts';
import { webAppDirectory } from '../frame/web-app.ts';
import { checkingMembers, checkingWithPassword, describeCopy, warnOfGaps } from '../transfer/copy-report.ts';

interface PublishOptions extends CommonOptions {
  withImages?: boolean;
  replace?: boolean;
  appOnly?: boolean;
}

export function register(program: Command): void {
  storeCommand(program, 'publish', {
    summary: 'write a static web site that opens the store',
    details:
      'For Flickr or a public bucket the site is just the app. For any other store it also holds the images, ' +
      'and a second run writes only what has changed. It needs no password, and the site holds none.',
    examples: ['ffs publish flickr: site', 'ffs publish ./vault site', 'ffs publish --app-only site'],
  })
    .argument('[dir]', 'the folder to write')
    .option('--with-images', 'copy the images although the store is public')
    .option('--replace', "delete the images of another store's site in DIR")
    .option('--app-only', 'take DIR alone, and write an app that asks for the store')
    .action((first: string, second: string | undefined, options: PublishOptions) => {
      if (options.appOnly && second === undefined && !options.withImages) return publishApp(first, options);
      if (!options.appOnly && second !== undefined) return publish(first, second, options);
      throw new FfsError('usage', 'Give STORE and DIR, or --app-only and DIR alone.');
    });
}

async function publishApp(path: string, options: PublishOptions): Promise<void> {
  const settings = { appDirectory: await webAppDirectory(), replace: options.replace };
  const { directory, warnings } = await publishSite(undefined, path, settings);
  const out = new Output(options);
  for (const warning of warnings) out.warn(warning);
  out.summary({ directory }, [`Wrote the app to ${quote(directory)}. Put it on any https host.`]);
}

function publish(address: string, directory: string, options: PublishOptions): Promise<void> {
  const out = new Output(options);
  return withStore(address, options, {}, async (store) => {
    const source = options.withImages ? undefined : await store.publicSource?.();
    if (!source) await refuseLoneMember(store.address);
    const appDirectory = await webAppDirectory();
    const check = await checkingMembers(store, !source, out);
    const { warnIfPart, ...guards } = await checkingWithPassword(store, options, out);
    const settings = {
      appDirectory,
      source,
      replace: options.replace,
      ...check,
      ...guards,
      ...out.task(interruptSignal()),
    };
    const { images, directory: site, warnings } = await publishSite(store, directory, settings);
    out.endProgress();
    out.summary({ directory: site, store: source?.address ?? './', images }, [
      `Wrote the site to ${quote(site)}.`,
      images ? describeCopy(images) : `It reads the images from ${quote(source?.address ?? '')}.`,
      `Put it on any https host, then run: ffs link ${quote(address.replace(/#.*/s, ''))} https://ITS-ADDRESS/`,
    ]);
    for (const warning of warnings) out.warn(warning);
    if (!images) return;
    warnOfGaps(images, out);
    await warnIfPart();
    out.note(
      'Whoever can fetch these images can try passwords on them for ever. Publish only with a strong one.',
    );
  });
}
