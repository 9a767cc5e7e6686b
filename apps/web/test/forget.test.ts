import { expect, onTestFinished, test, vi } from 'vitest';
import { preferences } from '../src/preferences.ts';
import { forgetPairings } from '../src/session/forget.ts';
import { keepPairing, keptPairing, pairedTarget } from '../src/session/pairings.ts';

test('a device that is forgotten keeps no keys from before its store joined a pool', () => {
  const appUrl = 'https://app.test/';
  const storage: Record<string, string> = Object.create({
    getItem: (name: string) => storage[name] ?? null,
    setItem: (name: string, value: string) => Object.assign(storage, { [name]: value }),
    removeItem: (name: string) => delete storage[name],
  });
  vi.stubGlobal('localStorage', storage);
  vi.stubGlobal('location', { href: appUrl, reload() {} });
  vi.stubGlobal('history', { replaceState() {} });
  onTestFinished(() => void vi.unstubAllGlobals());
  const addresses = ['s3://one', 'pool:both'];
  for (const address of addresses)
    keepPairing({ address, pairing: 'keys' }, pairedTarget({ address }, 'keys'));
  expect(addresses.map(keptPairing)).toEqual(['keys', 'keys']);
  forgetPairings(appUrl);
  expect([Object.keys(storage), preferences.get().lastStore]).toEqual([['ffs-preferences'], undefined]);
});
