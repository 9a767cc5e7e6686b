import { FfsError } from '@ffs/core';

/** With SOCKS5 the proxy resolves host names, since a local DNS query would reveal the host. */
export function parseProxy(text: string | undefined): URL | undefined {
  if (!text) return undefined;
  const normal = text.replace(/^socks5?:/i, 'socks5h:');
  const url = URL.canParse(normal) ? new URL(normal) : undefined;
  if (url?.hostname && ['http:', 'https:', 'socks5h:'].includes(url.protocol)) return url;
  // The text is not repeated, as it may hold a password.
  throw new FfsError('usage', 'The proxy must look like http://HOST:PORT or socks5://HOST:PORT.');
}
