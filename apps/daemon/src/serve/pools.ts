import { FfsError } from '@ffs/core';
import { type HostStore, parsePool } from '@ffs/stores';
import type { Router } from 'express';

export interface PoolAccess {
  /** The stores that the app may ask for as members. It is asked afresh each time. */
  members(): Promise<string[]>;
  open(address: string): Promise<HostStore>;
}

/** The pools that the app has asked for. Only the app has the key to read which members a volume has now. */
export class RelayedPools {
  readonly #opened = new Map<string, Promise<Router>>();

  constructor(
    private readonly access: PoolAccess | undefined,
    private readonly routesFor: (pool: HostStore) => Router,
    private readonly closed: AbortSignal,
  ) {}

  routesOf(address: string): Promise<Router> {
    const routes = this.#opened.get(address) ?? this.#open(address);
    this.#opened.set(address, routes);
    return routes.catch((error) => {
      this.#opened.delete(address);
      throw error;
    });
  }

  async #open(address: string): Promise<Router> {
    const allowed = (await this.access?.members()) ?? [];
    const stranger = parsePool(address).members.find((member) => !allowed.includes(member.address));
    if (stranger || !this.access) {
      throw new FfsError('EPERM', `This machine does not know ${stranger?.address} as a member of the pool.`);
    }
    const pool = await this.access.open(address);
    // Nobody is left to hear of a failure.
    const close = () => void pool.close?.().catch(() => undefined);
    if (this.closed.aborted) close();
    else this.closed.addEventListener('abort', close);
    return this.routesFor(pool);
  }
}
