import { FfsError, hasCode, type Secret } from '@ffs/core';
import type { HostStore } from '@ffs/stores/portable';
import { borrowed } from '../session/borrowed.ts';
import type { Device } from '../session/device.ts';
import { FoundVolume } from '../session/find.ts';
import { openSession, type Session } from '../session/session.ts';
import { stretchingOnce } from '../session/stretch-once.ts';

/** What a secret shows of the stores of one copy. It goes by each alone: no mark, journal or further member counts. */
export class Onlooker {
  readonly device: Device;
  readonly #secret: Secret;
  readonly #lastFound = new Map<HostStore, FoundVolume | undefined>();

  constructor({ platform, canonicalAddress }: Device, secret: Secret) {
    this.device = { platform: stretchingOnce(platform), canonicalAddress, openPool: async () => undefined };
    this.#secret = secret;
  }

  /** The volume that the secret last found in `store`, already closed. It unlocks only a store that is new to it. */
  async glance(store: HostStore) {
    if (this.#lastFound.has(store)) return this.#lastFound.get(store);
    const found = await FoundVolume.in(this.device, borrowed(store), this.#secret, {
      format: 'native',
    }).catch(
      // A store is copied whether it opens or not.
      (error) =>
        error instanceof FfsError && error.code !== 'unreachable' ? undefined : Promise.reject(error),
    );
    await found?.close();
    this.#lastFound.set(store, found);
    return found;
  }

  /** Opens the store as it is now, since a copy may take hours. Undefined if the secret opens nothing. */
  async look<T>(
    store: HostStore,
    at: (session: Session) => Promise<T>,
    format: 'native' | 'classic' = 'native',
  ) {
    const session = await openSession(this.device, borrowed(store), this.#secret, {
      readOnly: true,
      format,
    }).catch((error) => (hasCode(error, 'no-volume') ? undefined : Promise.reject(error)));
    if (format === 'native') this.#lastFound.set(store, session?.found);
    return session && at(session).finally(() => session.close());
  }
}
