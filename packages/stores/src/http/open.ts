import type { WebAddress } from '../address/parse.ts';
import type { HostStore, PublicSource } from '../contract/host-store.ts';
import type { Transport } from './download.ts';
import { notPublished, openSite, readSiteConfig } from './site.ts';

/** Loaded late, since the visitor of a site has no use for it. */
const buckets = () => import('./bucket.ts');

/** The bucket's name is in the host's name or else is the first part of the path. */
async function findBucket(transport: Transport, url: string): Promise<HostStore | undefined> {
  const { isListable, publicBucket } = await buckets();
  const { origin, pathname } = new URL(url);
  const parts = pathname.split('/').filter(Boolean);
  for (const depth of parts.length > 0 ? [0, 1] : [0]) {
    const [root, prefix] = [parts.slice(0, depth), parts.slice(depth)].map((some) =>
      some.map((part) => `${part}/`).join(''),
    );
    // A malformed escape is taken as it stands.
    const decoded =
      new URLSearchParams(`p=${prefix.replace(/[+&]/g, encodeURIComponent)}`).get('p') ?? prefix;
    const bucket = publicBucket(transport, `${origin}/${root}`, decoded);
    if (await isListable(bucket)) return bucket;
  }
  return undefined;
}

/** Finds out what is at a web address: images, a bucket, or an app whose settings name another store. */
export async function resolveWebAddress(
  transport: Transport,
  { url, prefix }: WebAddress,
): Promise<HostStore | { redirect: PublicSource }> {
  if (prefix !== undefined) return (await buckets()).publicBucket(transport, url, prefix);
  const site = await openSite(transport, url);
  if (site) return site;
  const config = await readSiteConfig(transport, url);
  if (config && /^(flickr|pool|https?):/.test(config.address)) return { redirect: config };
  const bucket = await findBucket(transport, url);
  if (!bucket) throw notPublished(url);
  return bucket;
}
