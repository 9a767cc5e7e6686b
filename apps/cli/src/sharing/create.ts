import { FfsError } from '@ffs/core';
import type { CommonOptions } from '../frame/command.ts';
import { readNewPassword } from '../frame/new-password.ts';
import { givenPassword } from '../frame/password.ts';
import { quote } from '../frame/quote.ts';
import { featureOf, type Session, withVolume } from '../frame/session.ts';
import { describeKind, shareToJson } from './describe.ts';
import { reachOf } from './reach.ts';
import { publishShare, requireRoomForSite, type SiteOptions } from './site.ts';
import { type Redaction, withheldFrom } from './withheld.ts';

interface CreateOptions extends CommonOptions, SiteOptions {
  follow?: boolean;
  withPassword?: boolean;
  sharePasswordFile?: string;
  force?: boolean;
  exclude?: string[];
  redact?: Redaction[];
  publish?: string;
}

/** The link alone goes to standard output, so that a script can take it. */
export async function createShare(address: string, path: string, options: CreateOptions): Promise<void> {
  const { follow, publish } = options;
  checkOptions(options);
  await withVolume(address, options, {}, async (session) => {
    const { volume, store, out } = session;
    const shares = featureOf(volume, 'shares');
    const reach = await reachOf(store, volume);
    if (!reach.linkTo && publish === undefined) {
      throw new FfsError(
        'usage',
        'No outsider can reach this store, so a link to it would not open. Add --publish DIR to write a static site with this share alone.',
      );
    }
    const withheld = await withheldFrom(volume, path, options);
    const password = await sharePassword(session, options);
    out.progress('Sharing');
    const share = await shares.create(path, { follow, password, ...withheld });
    const published =
      publish === undefined
        ? undefined
        : await publishShare(session, share, publish, options).catch(async (error) => {
            // Nobody has the link, so running the command again should not leave two shares.
            await shares.revoke(share.id).catch(() => out.warn(`The share ${share.id} remains.`));
            throw error;
          });
    const link = published?.link ?? reach.linkTo?.(share.token) ?? '';
    out.note(`Made the share ${share.id} of ${quote(path)} (${describeKind(share)}).`);
    for (const excluded of withheld.exclude) out.note(`Left out: ${quote(excluded)}`);
    for (const { path, start, end } of withheld.redact) {
      out.note(`Withheld: bytes ${start} to ${end - 1} of ${quote(path)}`);
    }
    out.report(
      { ...shareToJson(share), token: share.token, link, public: reach.isPublic, site: published?.site },
      [link],
    );
    if (published) for (const note of published.notes) out.note(note);
    else if (reach.caveat) out.warn(reach.caveat);
  });
}

/** What can be refused before a password is asked for. */
function checkOptions(options: CreateOptions): void {
  if (options.follow && (options.exclude || options.redact)) {
    throw new FfsError(
      'usage',
      'Only a frozen share can exclude or redact, since a later change could bring it back. Leave out --follow.',
    );
  }
  if (options.publish !== undefined) requireRoomForSite(options.publish, options);
  else if (options.url || options.replace)
    throw new FfsError('usage', '--url and --replace need --publish DIR.');
}

async function sharePassword({ store, out }: Session, options: CreateOptions): Promise<string | undefined> {
  const source = {
    file: options.sharePasswordFile,
    flag: '--share-password-file',
    variable: 'FFS_SHARE_PASSWORD',
  };
  const isWanted = options.withPassword || source.file !== undefined || (await givenPassword(source));
  return isWanted ? readNewPassword(source, { store, force: options.force, out }) : undefined;
}
