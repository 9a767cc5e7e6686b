import { FfsError, type ShareInfo, type Shares } from '@ffs/core';
import type { Command } from 'commander';
import { type CommonOptions, defineCommand, repeatable, storeCommand, volumePath } from '../frame/command.ts';
import { table } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { featureOf, withVolume } from '../frame/session.ts';
import { withoutKey } from '../frame/store.ts';
import { formatTime } from '../frame/units.ts';
import { tellOfKeptImages } from '../history/kept.ts';
import { createShare } from '../sharing/create.ts';
import { describeKind, shareToJson } from '../sharing/describe.ts';
import { reachOf } from '../sharing/reach.ts';
import { addSiteOptions, publishShare, requireRoomForSite, type SiteOptions } from '../sharing/site.ts';
import { redactions } from '../sharing/withheld.ts';

export function register(program: Command): void {
  const group = defineCommand(program, 'share', {
    summary: 'give someone a link to one file or folder',
    details: 'The link opens in the web app, or as the STORE of ls, get and mount. It opens nothing else.',
    examples: [
      'ffs share create flickr: /photos/wedding',
      'ffs share list flickr: --links',
      'ffs share revoke flickr: /photos/wedding',
    ],
  });

  const creating = storeCommand(group, 'create', {
    summary: 'make a share and print its link',
    details: 'It shows the path as it is now, unless it follows.',
    examples: [
      'ffs share create flickr: /photos --follow --with-password',
      'ffs share create flickr: /case --exclude drafts --redact notes.txt:100-199',
      'ffs share create ./vault /report.pdf --publish site --url https://example.org/report/',
    ],
  })
    .argument('<path>', 'a file or folder', volumePath)
    .option('--follow', 'show later changes too')
    .option('--with-password', 'ask for a password that the receiver needs beside the link')
    .option('--share-password-file <file>', 'read that password from a file; or set FFS_SHARE_PASSWORD')
    .option('--force', 'take a guessable password although the store is public')
    .option('--exclude <path>', 'leave out a path, whole or from the shared folder (repeatable)', repeatable)
    .option(
      '--redact <file:from-to>',
      'show these bytes, both ends included, as zeros (repeatable)',
      redactions,
    )
    .option('--publish <dir>', 'write a static site with this share alone');
  addSiteOptions(creating).action(createShare);

  storeCommand(group, 'list', { summary: 'list the shares' })
    .argument('[path]', 'only the shares of this path, and those below it', volumePath, '/')
    .option('--links', 'show each link too')
    .action(list);

  storeCommand(group, 'revoke', {
    summary: 'end a share',
    details: 'It cannot take back what the receiver has fetched, nor a site that was published.',
  })
    .argument('<share>', "a share's id, or a path, which ends every share of exactly that path")
    .action(revoke);

  const publishing = storeCommand(group, 'publish', {
    summary: 'write or update a static site with one share alone',
    examples: ['ffs share publish ./vault /report.pdf site --url https://example.org/report/'],
  })
    .argument('<share>', "a share's id or path")
    .argument('<dir>', 'the folder to write');
  addSiteOptions(publishing).action(publish);
}

async function findShares(shares: Shares, idOrPath: string): Promise<ShareInfo[]> {
  const wanted = idOrPath.startsWith('/') ? volumePath(idOrPath) : idOrPath;
  const found = (await shares.list()).filter(({ id, path }) => wanted === id || wanted === path);
  if (found.length > 0) return found;
  const shown = quote(withoutKey(wanted));
  throw new FfsError('ENOENT', `No share has the id or path ${shown}. "ffs share list" shows them.`);
}

function list(address: string, below: string, options: CommonOptions & { links?: boolean }): Promise<void> {
  return withVolume(address, options, { readOnly: true }, async ({ volume, store, out }) => {
    const shares = (await featureOf(volume, 'shares').list()).filter(
      ({ path }) => below === '/' || `${path}/`.startsWith(`${below}/`),
    );
    const { linkTo } = await reachOf(store, volume);
    const rows = table(
      shares.map((share) => [share.id, formatTime(share.time), describeKind(share), quote(share.path)]),
    );
    out.report(
      shares.map((share) => ({
        ...shareToJson(share),
        ...(options.links && { token: share.token, link: linkTo?.(share.token) }),
      })),
      rows.flatMap((row, index) => {
        const { token } = shares[index];
        return options.links ? [row, `  ${linkTo?.(token) ?? `SITE#share=${token}`}`] : [row];
      }),
    );
    if (shares.length === 0 && !out.json) out.note('There are no shares.');
  });
}

function revoke(address: string, idOrPath: string, options: CommonOptions): Promise<void> {
  return withVolume(address, options, {}, async (session) => {
    const { volume, out } = session;
    const shares = featureOf(volume, 'shares');
    const ending = await findShares(shares, idOrPath);
    out.progress('Revoking');
    for (const { id } of ending) await shares.revoke(id);
    out.summary({ revoked: ending.map(({ id }) => id) }, [
      ...ending.map(({ id, path }) => `Revoked the share ${id} of ${quote(path)}.`),
      'What a receiver has fetched stays with them, and a published site works until you take it down.',
    ]);
    await tellOfKeptImages(session);
  });
}

async function publish(
  address: string,
  idOrPath: string,
  directory: string,
  options: CommonOptions & SiteOptions,
) {
  requireRoomForSite(directory, options);
  await withVolume(address, options, { readOnly: true }, async (session) => {
    const [share, ...others] = await findShares(featureOf(session.volume, 'shares'), idOrPath);
    if (others.length > 0) {
      throw new FfsError(
        'usage',
        `${quote(share.path)} has several shares. Give an id from "ffs share list".`,
      );
    }
    const { site, link, notes } = await publishShare(session, share, directory, options);
    session.out.report({ ...shareToJson(share), token: share.token, link, site }, [link]);
    for (const note of notes) session.out.note(note);
  });
}
