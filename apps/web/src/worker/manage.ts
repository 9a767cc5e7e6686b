import { type Difference, FfsError, type ShareOptions, type Store, type Volume } from '@ffs/core';
import { toEntry } from './browse.ts';
import { throttled } from './rpc.ts';
import type { Progress } from './types.ts';

const MAX_DIFFERENCES = 200;

type OnProgress = (progress: Progress) => void;

/** History, shares, keys and health: calls that mostly pass straight to the core. */
export function managing(volume: Volume, store: Store) {
  function part<Name extends 'history' | 'shares' | 'keys' | 'upkeep'>(name: Name) {
    const found = volume[name];
    if (!found) throw new FfsError('ENOTSUP', `A ${volume.format} volume has no ${name}.`);
    return found;
  }
  const task = (onProgress: OnProgress, signal: AbortSignal) => ({
    onProgress: throttled(onProgress),
    signal,
  });

  return {
    refresh: () => volume.refresh(),
    behind: () => volume.behind,

    log: () => part('history').log(),
    async versionsOf(path: string) {
      const states = await part('history').log(path);
      return states.map(({ stat, ...state }) => ({
        ...state,
        entry: stat && toEntry(stat, { path, at: state.name }),
      }));
    },
    /** What has changed from a past state to the present, or the start of that. */
    async changesSince(moment: string) {
      const changes: Pick<Difference, 'path' | 'change'>[] = [];
      for await (const { path, change } of part('history').diff(moment)) {
        if (changes.length === MAX_DIFFERENCES) return { changes, more: true };
        if (change !== 'attributes') changes.push({ path, change });
      }
      return { changes, more: false };
    },
    restore: (moment: string, path: string) => part('history').restore(moment, path),
    createSnapshot: (name: string) => part('history').createSnapshot(name),
    deleteSnapshot: (name: string) => part('history').deleteSnapshot(name),

    shares: () => part('shares').list(),
    createShare: (path: string, options: ShareOptions) => part('shares').create(path, options),
    revokeShare: (id: string) => part('shares').revoke(id),

    recoveryKey: () => part('keys').recoveryKey(),
    changePassword: (password: string) => part('keys').changePassword(password),

    status: () => volume.status(),
    space: () => store.space(),
    settings: () => volume.upkeep?.settings(),
    check: (readData: boolean, onProgress: OnProgress, signal: AbortSignal) =>
      volume.check({ readData, ...task(onProgress, signal) }),
    repair: (onProgress: OnProgress, signal: AbortSignal) => part('upkeep').repair(task(onProgress, signal)),
    collect: (onProgress: OnProgress, signal: AbortSignal) =>
      part('upkeep').collect(task(onProgress, signal)),

    images: () => volume.images(),
    async image(locator: string, signal: AbortSignal): Promise<Blob> {
      const { bytes } = await store.get(locator, undefined, signal);
      return new Blob([bytes as Uint8Array<ArrayBuffer>], { type: 'image/png' });
    },
  };
}
