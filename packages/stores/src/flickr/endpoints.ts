import { parseWebAddress } from '../address/parse.ts';

export interface Endpoints {
  rest: string;
  upload: string;
  oauth: string;
  /** Whether a URL that the API gave may be fetched. */
  holdsImages(url: URL): boolean;
}

/** Where Flickr is. `flickrUrl` puts a simulator in its place. */
export function endpointsOf(flickrUrl: string | undefined): Endpoints {
  if (!flickrUrl) {
    return {
      rest: 'https://api.flickr.com/services/rest/',
      upload: 'https://up.flickr.com/services/upload/',
      oauth: 'https://www.flickr.com/services/oauth/',
      holdsImages: (url) => url.protocol === 'https:' && url.hostname.endsWith('.staticflickr.com'),
    };
  }
  const { origin, pathname, protocol, hostname } = parseWebAddress(flickrUrl);
  const services = `${origin}${pathname.replace(/\/$/, '')}/services`;
  return {
    rest: `${services}/rest/`,
    upload: `${services}/upload/`,
    oauth: `${services}/oauth/`,
    holdsImages: (url) => url.protocol === protocol && url.hostname === hostname,
  };
}
