import { FfsError } from '@ffs/core';
import type { Credentials } from '../contract/host-store.ts';
import type { Environment } from '../network/connection.ts';
import type { RcloneClient } from './client.ts';
import { optionIn } from './settings.ts';
import type { Backend } from './trash.ts';

/** The remotes that a union joins. Any other back end has none. */
export function upstreamsOf(
  settings: { backend: Backend; variables: Credentials },
  env: Environment,
): string[] {
  const { type, prefix, remote } = settings.backend;
  if (type !== 'union') return [];
  const inAddress = optionIn(remote, 'upstreams');
  const list = inAddress ?? settings.variables[`${prefix}UPSTREAMS`] ?? env.RCLONE_UNION_UPSTREAMS ?? '';
  return [...list.matchAll(/"([^"]+)"|\S+/g)].map(([word, quoted = word]) =>
    quoted.replace(/:(ro|nc|writeback)$/, ''),
  );
}

/**
 * A union's listing silently leaves out an upstream that fails or is not mounted. A commit may lie there, whose data
 * then seems unused. Gives the reason not to delete, if there is one.
 */
export async function doubtOfUnion(
  rclone: RcloneClient,
  address: string,
  upstreams: string[],
  signal?: AbortSignal,
): Promise<FfsError | undefined> {
  for (const [index, fs] of upstreams.entries()) {
    const parameters = { fs, remote: '', opt: { noMimeType: true, noModTime: true } };
    // A cancelled call fails the listing that follows.
    const { list } = (await rclone.call('operations/list', parameters, signal).catch(() => undefined)) ?? {};
    if (Array.isArray(list) && list.length > 0) continue;
    // By its number, since its text may hold a password.
    return new FfsError(
      'unreachable',
      `Upstream ${index + 1} of the union ${address} shows nothing, so no data is deleted. Bring it back, or if it is really empty, put any file there.`,
    );
  }
  return undefined;
}
