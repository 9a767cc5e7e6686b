import { accessTo } from '@ffs/client';
import { FfsError } from '@ffs/core';
import { type HostStore, isPool } from '@ffs/stores';
import {
  type MachineStanding,
  type MountSummary,
  type RelayInfo,
  type StoreDescription,
  WHOLE_HEADER,
} from '@ffs/stores/relay-protocol';
import express, { type Request, type Response, Router } from 'express';
import { GuardedStore } from './guarded-store.ts';
import { Listings } from './listings.ts';
import { type PoolAccess, RelayedPools } from './pools.ts';
import { optionalRange, optionalText, optionalTime, text } from './query.ts';

export interface ApiOptions {
  /** Without it, only the app is served. */
  store?: HostStore;
  /** Without it, the app cannot follow a pool whose members change. */
  pools?: PoolAccess;
  /** Where the app is published. */
  appUrl?: () => Promise<string | undefined>;
  mounts?: () => Promise<MountSummary[]>;
  standingOf?: (volumeId: string) => Promise<MachineStanding>;
  /**
   * Gives the store's credentials to whoever has the token. No proof of a password could stand in for this consent,
   * since the token is enough to make a volume with any password.
   */
  pairs?: boolean;
}

export function apiRoutes(
  { store: host, pools: access, appUrl, mounts, standingOf, pairs = false }: ApiOptions,
  ticket: string,
  closed: AbortSignal,
): Router {
  const store = host && new GuardedStore(host);
  const own = store && storeRoutes(host, store, pairs);
  const pools = new RelayedPools(access, (pool) => storeRoutes(pool, new GuardedStore(pool), pairs), closed);
  const noStore = () => {
    throw new FfsError('usage', '"ffs serve" was started without a store. Start it as "ffs serve STORE".');
  };
  return Router()
    .get('/info', async (_request, response) => {
      response.json({
        store: store && {
          address: store.address,
          traits: store.traits,
          empty: await store.isEmpty(),
          publicSource: await host.publicSource?.(),
        },
        appUrl: await appUrl?.(),
        ticket: host && ticket,
      } satisfies RelayInfo);
    })
    .get('/mounts', async (_request, response) => {
      const summaries = ((await mounts?.()) ?? []).map(({ mountPoint, store, pendingBytes, failure }) => ({
        mountPoint,
        store,
        pendingBytes,
        failure,
      }));
      response.json(summaries);
    })
    .get('/machine', async (request, response) => {
      response.json(
        (await standingOf?.(text(request, 'volume'))) ?? { mounts: [], folders: [], leftBytes: 0 },
      );
    })
    .get('/members', async (_request, response) => {
      response.json((await access?.members()) ?? []);
    })
    .use('/store', async (request, response, next) => {
      const pool = optionalText(request, 'pool');
      const routes = pool === undefined ? (own ?? noStore) : await pools.routesOf(pool);
      routes(request, response, next);
    });
}

function storeRoutes(host: HostStore, store: GuardedStore, pairs: boolean): Router {
  const pool = isPool(host) ? host : undefined;
  const { address, traits } = store;
  const listings = new Listings(store);
  const imageBody = express.raw({ type: () => true, limit: traits.maxImageBytes, inflate: false });
  return Router()
    .get('/', (_request, response) => {
      response.json({
        address,
        traits,
        canProve: store.canProve,
        definition: pool?.definition,
      } satisfies StoreDescription);
    })
    .get('/sources', async (_request, response) => {
      response.json([...((await pool?.memberSources()) ?? [])]);
    })
    .get('/access', async (_request, response) => {
      if (!pairs) {
        const message =
          '"ffs serve" keeps the keys to the store to itself. Start it again with --pair, on the same port.';
        throw new FfsError('EPERM', message);
      }
      response.json(await accessTo(host));
    })
    .get('/space', async (_request, response) => {
      response.json(await store.space());
    })
    .get('/kept', async (_request, response) => {
      response.json({ kept: await host.keepsDeleted?.() });
    })
    .post('/listing', async (request, response) => {
      const since = optionalTime(request, 'since');
      const indexOnly = optionalText(request, 'indexOnly') === 'yes';
      response.json(await listings.start({ since, indexOnly }, whenAbandoned(response)));
    })
    .get('/listing', async (request, response) => {
      response.json(await listings.next(text(request, 'cursor'), whenAbandoned(response)));
    })
    .delete('/listing', (request, response) => {
      listings.end(text(request, 'cursor'));
      response.sendStatus(204);
    })
    .get('/image', async (request, response) => {
      const locator = text(request, 'locator');
      const { bytes, whole } = await store.get(locator, optionalRange(request), whenAbandoned(response));
      if (whole) response.set(WHOLE_HEADER, 'yes');
      response.type('application/octet-stream').end(bytes);
    })
    .post('/image', imageBody, async (request, response) => {
      const image = await store.put(text(request, 'label'), bytesOf(request), {
        group: optionalText(request, 'group'),
        member: optionalText(request, 'member'),
        name: optionalText(request, 'name'),
        signal: whenAbandoned(response),
      });
      response.json(image);
    })
    .delete('/image', async (request, response) => {
      await store.delete(text(request, 'locator'));
      response.sendStatus(204);
    })
    .post('/proof', imageBody, async (request, response) => {
      await store.proveAt(text(request, 'locator'), bytesOf(request));
      response.sendStatus(204);
    });
}

function bytesOf(request: Request): Uint8Array {
  return request.body ?? new Uint8Array();
}

/** Aborted if the browser goes away before it has the reply. */
function whenAbandoned(response: Response): AbortSignal {
  const abandoned = new AbortController();
  response.once('close', () => response.writableEnded || abandoned.abort());
  return abandoned.signal;
}
