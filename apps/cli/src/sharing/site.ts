import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { FfsError, type ShareInfo } from '@ffs/core';
import { buildLink, publishSite } from '@ffs/stores';
import type { Command } from 'commander';
import { interruptSignal } from '../frame/exit.ts';
import { quote } from '../frame/quote.ts';
import { featureOf, type Session } from '../frame/session.ts';
import { siteAddress, webAppDirectory } from '../frame/web-app.ts';
import { warnOfGaps } from '../transfer/copy-report.ts';
import { NO_APP } from './reach.ts';

export interface SiteOptions {
  url?: string;
  replace?: boolean;
}

export function addSiteOptions(command: Command): Command {
  return command
    .option('--url <url>', 'where the site will be hosted, for the link', siteAddress)
    .option('--replace', 'replace the site that the folder holds');
}

export function requireRoomForSite(directory: string, { replace }: SiteOptions): void {
  if (replace || !existsSync(join(directory, 'listing.json'))) return;
  throw new FfsError(
    'usage',
    `${quote(directory)} already holds a site. Choose another folder, or add --replace.`,
  );
}

/** Writes a static site that opens one share. Gives its link, and what to tell the owner. */
export async function publishShare(
  { volume, store, out }: Session,
  share: ShareInfo,
  directory: string,
  { url, replace }: SiteOptions,
): Promise<{ site: string; link: string; notes: string[] }> {
  const only = await featureOf(volume, 'shares').imagesOf(share.id);
  const appDirectory = await webAppDirectory();
  const options = { appDirectory, only, replace, ...out.task(interruptSignal()) };
  const { directory: site, images, warnings } = await publishSite(store, directory, options);
  out.endProgress();
  for (const warning of warnings) out.warn(warning);
  if (images) warnOfGaps(images, out);
  const linkAt = (appUrl: string, folder?: string) =>
    buildLink({ appUrl, store: folder, share: share.token });
  const notes = [`Wrote a site with this share alone to ${quote(site)}.`];
  if (url) notes.push(`The link works once the site is at ${url}.`);
  else {
    notes.push(
      'This link works with "ffs" on this machine. Put the site on any https host, and send:',
      `  ${linkAt('https://ITS-ADDRESS/')}`,
    );
  }
  if (share.follow) notes.push('The site shows later changes only after "ffs share publish --replace".');
  return { site, link: url ? linkAt(url) : linkAt(NO_APP, join(site, 'images')), notes };
}
