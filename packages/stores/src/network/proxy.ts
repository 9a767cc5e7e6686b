import { FfsError } from '@ffs/core';

/** SOCKS5 always leaves names to the proxy, since a look-up on this machine would give the host away. */
export function parseProxy(text: string | undefined): URL | undefined {
  if (!text) return undefined;
  const normal = text.replace(/^socks5?:/i, 'socks5h:');
  const url = URL.canParse(normal) ? new URL(normal) : undefined;
  if (url?.hostname && ['http:', 'https:', 'socks5h:'].includes(url.protocol)) return url;
  // The text is not repeated, as it may hold a password.
  throw new FfsError('usage', 'The proxy must look like http://HOST:PORT or socks5://HOST:PORT.');
}
