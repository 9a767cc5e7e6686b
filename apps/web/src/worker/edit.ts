import type { Session } from '@ffs/client';
import { joinPath } from '@ffs/core';
import { relayKeepsDeleted } from '@ffs/stores/relay-kept';
import type { StepsState } from '../steps/types.ts';
import type { Collection } from './manage.ts';
import { throttled } from './rpc.ts';
import { Destination } from './steps/destination.ts';
import type { Journals } from './steps/journal.ts';
import { Steps } from './steps/steps.ts';
import type { StoreWatch } from './store-watch.ts';
import type { Progress, Source } from './types.ts';

export { openJournals } from './steps/journal.ts';

export type Editing = ReturnType<typeof editing>;

const RECOVERY_MS = 5000;

const ignore = () => {};

/** The calls by which the page changes the volume. */
export function editing(
  { volume, store, found }: Session,
  source: Source,
  watch: StoreWatch,
  journals: Journals | undefined,
) {
  const members = () => store.traits.members ?? [store.address];
  // A browser tells only a folder's name, which a backup on another disk may share.
  const addresses = () => (source.kind === 'writable-folder' ? [] : [...members(), ...found.addresses]);
  const destination = new Destination(members, addresses);
  const steps = new Steps(volume, journals && { ...journals, destination });
  const { ledger } = steps;

  function startBackgroundWork(): void {
    // The list of versions is fetched now, since every step needs it and the store may be away by then.
    volume.history?.log().catch(ignore);
    const recover = () => ledger.recover().catch(ignore);
    recover();
    setInterval(recover, RECOVERY_MS);
    const tabs = new BroadcastChannel('ffs-stored');
    ledger.onStored = () => tabs.postMessage(undefined);
    tabs.onmessage = () => volume.refresh().then((changed) => ledger.publish(changed), ignore);
  }

  return {
    followSteps(listener: (state: StepsState) => void): void {
      ledger.listener = listener;
      if (volume.readOnly === undefined) startBackgroundWork();
    },
    edit: steps.edit.bind(steps),
    upload: steps.upload.bind(steps),
    perform: steps.perform.bind(steps),
    share: steps.share.bind(steps),
    snapshot: steps.snapshot.bind(steps),
    deleteForGood: steps.deleteForGood.bind(steps),
    collect: (options: Collection, onProgress: (progress: Progress) => void, signal: AbortSignal) =>
      steps.collect({ ...options, onProgress: throttled(onProgress), signal }),
    /** Says so if the host may still have deleted images. It follows work that is done, so it cannot fail. */
    keepsDeleted: async () =>
      (source.kind === 'relay' ? relayKeepsDeleted(source.origin, source) : store.keepsDeleted?.())?.catch(
        () => undefined,
      ),
    undo: steps.undo.bind(steps),
    cancel: steps.cancel.bind(steps),
    repeat: steps.repeat.bind(steps),
    followOtherStores: (listener: (stores: string[]) => void) => destination.follow(listener),
    takeChangesOf(other: string): Promise<void> {
      destination.agreeTo(other);
      return ledger.recover();
    },
    discardPending: () => ledger.discard(),

    /** Tries whatever waits for the store again, now. */
    retry(): void {
      watch.retry();
      ledger.retries.wake();
    },

    async taken(folder: string, names: string[]): Promise<string[]> {
      const stats = await Promise.all(names.map((name) => volume.stat(joinPath(folder, name)).catch(ignore)));
      return names.filter((_, index) => stats[index]);
    },
  };
}
