import { join } from 'node:path';
import { FfsError } from '@ffs/core';
import { configDirectory } from './directories.ts';
import { readIfPresent, writePrivateFile } from './private-files.ts';

/** The user's choices on this machine. Fields that this version does not know are kept. */
export interface MachineSettings {
  /** Saved names, and the STORE that each stands for. */
  names?: Record<string, string>;
  /** Used when neither the caller nor `FFS_PROXY` names one. */
  proxy?: string;
  /** Where the web app is published, for making links. */
  appUrl?: string;
  /** What versions and conflict copies call this machine, in place of its host name. Empty for nothing. */
  device?: string;
}

/** Reads the JSON object `NAME.json` from the settings folder. */
export async function readConfig<T extends object>(name: string): Promise<T | undefined> {
  const path = join(configDirectory(), `${name}.json`);
  const bytes = await readIfPresent(path);
  if (!bytes) return undefined;
  try {
    const value: unknown = JSON.parse(new TextDecoder().decode(bytes));
    if (isRecord(value)) return value as T;
  } catch {
    // The parser's message would quote the file, which may hold a secret.
  }
  throw new FfsError('usage', `${path} is not a JSON object. Correct it or delete it.`);
}

export function writeConfig(name: string, value: object): Promise<void> {
  return writePrivateFile(join(configDirectory(), `${name}.json`), `${JSON.stringify(value, null, 2)}\n`);
}

export async function readSettings(): Promise<MachineSettings> {
  const settings = (await readConfig<MachineSettings>('settings')) ?? {};
  const { names = {}, proxy = '' } = settings;
  if (!isRecord(names) || [proxy, ...Object.values(names)].some((value) => typeof value !== 'string')) {
    const path = join(configDirectory(), 'settings.json');
    throw new FfsError('usage', `${path}: "proxy" and each entry of "names" must be a string. Correct it.`);
  }
  return settings;
}

export async function updateSettings(changes: MachineSettings): Promise<void> {
  await writeConfig('settings', { ...(await readSettings()), ...changes });
}

export async function savedNames(): Promise<Map<string, string>> {
  return new Map(Object.entries((await readSettings()).names ?? {}));
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
