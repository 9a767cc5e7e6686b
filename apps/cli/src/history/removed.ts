import { statOrFail } from '@ffs/client';
import { hasCode, refusal, type Stat } from '@ffs/core';
import { quote } from '../frame/quote.ts';
import type { Session } from '../frame/session.ts';

/** For a path that is to be read. If it is missing, the error names the newest state that has it. */
export async function statOrPointToHistory({ volume, files }: Session, path: string): Promise<Stat> {
  try {
    return await statOrFail(files, path);
  } catch (error) {
    if (!hasCode(error, 'ENOENT')) throw error;
    const states = await volume.history?.log(path).catch(() => []);
    const last = states?.find(({ stat }) => stat);
    if (!last) throw error;
    const advice = `Add --at ${quote(last.name)} to read it, or bring it back with "ffs restore".`;
    throw refusal('ENOENT', path, `no such file or folder in the volume, but its history has it. ${advice}`);
  }
}
