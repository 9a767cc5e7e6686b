import { hostname } from 'node:os';
import { checkDeviceName, FfsError, isDeviceName } from '@ffs/core';
import { readSettings } from '@ffs/machine';

/** The name that this machine's changes carry: the user's choice, or else the host name. Empty for none. */
export async function deviceName(): Promise<string> {
  const chosen = process.env.FFS_DEVICE ?? (await readSettings()).device;
  if (chosen === undefined) return hostname().split('.', 1).find(isDeviceName) ?? '';
  try {
    checkDeviceName(String(chosen));
    return String(chosen);
  } catch (cause) {
    const where = process.env.FFS_DEVICE === undefined ? '"device" in settings.json' : 'FFS_DEVICE';
    throw new FfsError('usage', `${where}: ${(cause as Error).message}`, { cause });
  }
}
