import { FfsError } from '@ffs/core';
import { readSettings, updateSettings } from '@ffs/machine';
import { buildLink, type HostStore, parseAddress, parseLink, parseWebAddress } from '@ffs/stores';
import type { Command } from 'commander';
import { type CommonOptions, defineCommand } from '../frame/command.ts';
import { Output } from '../frame/output.ts';
import { isLink, withStore } from '../frame/store.ts';
import { siteAddress } from '../frame/web-app.ts';
import { pairingLink } from '../sharing/pairing.ts';

const WEB_ADDRESS = /^https?:/i;
/** No phone reads a larger code off a terminal. */
const MAX_QR_CHARACTERS = 1000;
const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

export function register(program: Command): void {
  defineCommand(program, 'link', {
    summary: 'print the link and QR code that open a store in a browser',
    details:
      'Give the address of the site from "ffs publish" once, and it is remembered, for share links too. ' +
      'The link holds no password. Given a share link, it prints that one and its code. ' +
      'With --write it pairs a browser: the link then holds the keys to the store, sealed under the password.',
    examples: ['ffs link flickr: https://me.github.io/vault/', 'ffs link flickr: --write', 'ffs link'],
  })
    .argument('[store]', "a store; without one, the link opens the site's own")
    .argument('[url]', 'where the site is')
    .option('--write', 'let the browser write to the bucket or Flickr account too')
    .action(link);
}

function warnIfInsecure(url: string, out: Output): void {
  const { protocol, hostname } = parseWebAddress(url);
  if (protocol === 'http:' && !LOOPBACK.includes(hostname)) {
    out.warn('Browsers only decrypt on https addresses, so this link will not open the volume.');
  }
}

async function showLink(url: string, out: Output): Promise<void> {
  const { renderUnicodeCompact } = await import('uqr');
  const isDrawn = !out.quiet && !out.json && url.length <= MAX_QR_CHARACTERS;
  // Light modules are drawn, which suits a dark terminal; phones read the inverse too.
  const code = isDrawn ? ['', renderUnicodeCompact(url, { border: 2 })] : [];
  out.report({ url, appUrl: parseLink(url).appUrl }, [url, ...code]);
}

async function link(
  first: string | undefined,
  second: string | undefined,
  options: CommonOptions & { write?: boolean },
): Promise<void> {
  const out = new Output(options);
  const isShare = first && second === undefined && isLink(first) && parseLink(first).share;
  if (isShare && options.write)
    throw new FfsError('usage', 'A share can only be read. Give the store itself.');
  if (isShare) return showLink(first, out);
  const onlySite =
    second === undefined && WEB_ADDRESS.test(first ?? '') && parseAddress(first ?? '').kind === 'http';
  const [address, givenUrl] = onlySite ? [undefined, first] : [first, second];
  const appUrl = givenUrl === undefined ? (await readSettings()).appUrl : siteAddress(givenUrl);
  if (!appUrl) {
    throw new FfsError(
      'usage',
      'Where is the site? Write it with "ffs publish", put it on an https host, and give its address here.',
    );
  }
  if (givenUrl !== undefined) warnIfInsecure(appUrl, out);
  if (options.write) {
    if (address === undefined) throw new FfsError('usage', 'Name the store: ffs link STORE --write');
    const url = await pairingLink(appUrl, address, options);
    if (givenUrl !== undefined && options.trace) await updateSettings({ appUrl });
    return showLink(url, out);
  }
  const publicSource = async (store: HostStore) => store.publicSource?.();
  const source = address === undefined ? undefined : await withStore(address, options, {}, publicSource);
  if (address !== undefined && !source) {
    out.note('This store is not public, so the link opens the copy on the site. "ffs publish" updates that.');
  }
  if (givenUrl !== undefined && options.trace) await updateSettings({ appUrl });
  const url = buildLink({
    appUrl,
    store: source?.address,
    apiKey: source?.apiKey,
    flickrUrl: source?.flickrUrl,
  });
  await showLink(url, out);
}
