/** A way into the web app. All but `appUrl` goes in the fragment, which browsers send to no server. */
export interface Link {
  appUrl: string;
  /** Absent or relative where the site's own settings say which store it is. */
  store?: string;
  apiKey?: string;
  flickrUrl?: string;
  /** A share's token. */
  share?: string;
  /** The store's credentials, sealed. */
  pairing?: string;
}

const PARAMETERS = [
  ['store', 'store'],
  ['apiKey', 'key'],
  ['flickrUrl', 'flickr'],
  ['share', 'share'],
  ['pairing', 'pair'],
] as const;

export function buildLink(link: Link): string {
  const fragment = new URLSearchParams();
  for (const [field, name] of PARAMETERS) {
    const value = link[field];
    if (value) fragment.set(name, value);
  }
  const { appUrl } = parseLink(link.appUrl);
  // These are legal in a fragment, and people can read the address with them.
  const text = fragment.toString().replace(/%3A|%2F|%40/g, decodeURIComponent);
  return text ? `${appUrl}#${text}` : appUrl;
}

/** Takes a whole link, or a fragment with its `#`. */
export function parseLink(text: string): Link {
  const hash = text.indexOf('#');
  if (hash < 0) return { appUrl: text };
  const link: Link = { appUrl: text.slice(0, hash) };
  const fragment = new URLSearchParams(text.slice(hash + 1));
  for (const [field, name] of PARAMETERS) {
    const value = fragment.get(name);
    if (value) link[field] = value;
  }
  return link;
}
