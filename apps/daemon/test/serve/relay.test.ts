import { createVolume, FfsError, type ListPage, openVolume, type Store } from '@ffs/core';
import { testPlatform as platform } from '@ffs/core/testing';
import { type SimulatorOptions, startSimulator } from '@ffs/flickr-sim';
import { openStore } from '@ffs/stores';
import { relayInfo, relayStore } from '@ffs/stores/browser';
import { listAll, randomLabel, randomPng, storeContract } from '@ffs/stores/testing';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { nativeLabel, workbench } from './support.ts';

const bench = workbench();
const cleanups: (() => Promise<void>)[] = [];
afterAll(() => Promise.all(cleanups.map((cleanup) => cleanup())));

async function flickr(options?: SimulatorOptions) {
  const simulator = await startSimulator(options);
  cleanups.push(() => simulator.close());
  return { simulator, store: await openStore('flickr:', { env: simulator.env }) };
}

const labelsIn = async (store: Store) => (await listAll(store)).map(({ label }) => label);

storeContract('relay to a folder', async () => bench.relay(await openStore(bench.folder())));
storeContract('relay to Flickr', async () => bench.relay((await flickr()).store), { listsEverything: true });

test('a new daemon serves and deletes data by name, and never lists the top folder', async () => {
  const store = await openStore(bench.folder());
  const png = randomPng(500);
  await store.put(randomLabel(2), png);
  const { locator } = await store.put(randomLabel(3), png);
  const list = vi.spyOn(store, 'list');
  const { origin, token } = await bench.start({ store });
  const relay = await relayStore(origin, token);
  expect(Buffer.from((await relay.get(locator)).bytes)).toEqual(png);
  expect((await relayInfo(origin, token)).store?.empty).toBe(false);
  await relay.delete(locator);
  await expect(relay.get(locator)).rejects.toMatchObject({ code: 'image-missing' });
  expect(list.mock.calls.map(([options]) => options?.indexOnly)).toEqual([true, true]);
});

test.each([
  new FfsError('full', 'No room.'),
  new FfsError('restricted', 'The account is closed.'),
  new FfsError('unreachable', 'Slow down.', { rateLimited: true }),
  new FfsError('unreachable', 'Timed out.', { retryable: true }),
])('a failure keeps its code, flags and message: $message', async (error) => {
  const store = await openStore(bench.folder());
  const relay = await bench.relay({
    ...store,
    put: () => Promise.reject(error),
    async *list() {
      yield* store.list();
      throw error;
    },
  });
  const { code, message, retryable, rateLimited } = error;
  for (const attempt of [() => relay.put(nativeLabel(), randomPng(100)), () => listAll(relay)]) {
    const received = await attempt().catch((thrown) => thrown);
    expect(received).toBeInstanceOf(FfsError);
    expect(received).toMatchObject({ code, message, retryable, rateLimited });
  }
});

async function relayToEndlessListing() {
  const seen = { pages: 0, ended: 0 };
  async function* list(): AsyncIterable<ListPage> {
    try {
      for (;;) yield { images: [], time: ++seen.pages };
    } finally {
      seen.ended++;
    }
  }
  return { seen, relay: await bench.relay({ ...(await openStore(bench.folder())), list }) };
}

test('a listing costs only the pages that are read', async () => {
  const { seen, relay } = await relayToEndlessListing();
  for await (const page of relay.list()) if (page.time === 3) break;
  await vi.waitFor(() => expect(seen).toEqual({ pages: 3, ended: 1 }), 30_000);
});

test('a listing that was dropped for newer ones fails, and never seems complete', async () => {
  const { relay } = await relayToEndlessListing();
  const [first, ...others] = Array.from({ length: 65 }, () => relay.list()[Symbol.asyncIterator]());
  for (const listing of [first, ...others]) await listing.next();
  await expect(first.next()).rejects.toMatchObject({ code: 'unreachable', retryable: true });
  expect((await others[0].next()).done).toBe(false);
});

test("the relay's own changes show at once in a listing that lags, until the lag has passed", async () => {
  const { simulator, store } = await flickr({ listingLagMs: 3_600_000 });
  await simulator.seed({ title: nativeLabel(), bytes: randomPng(100), time: Date.now() - 7_200_000 });
  const relay = await bench.relay(store);
  const [old] = await listAll(relay);
  const added = await relay.put(nativeLabel(), randomPng(100));
  await relay.delete(old.locator);
  const hostShows = await labelsIn(await openStore('flickr:', { env: simulator.env }));
  expect(hostShows).toEqual([old.label]);
  expect(await labelsIn(relay)).toEqual([added.label]);

  onTestFinished(() => void vi.useRealTimers());
  vi.setSystemTime(Date.now() + store.traits.listingLagMs + 1000);
  expect(await labelsIn(relay)).toEqual(hostShows);
});

test('a volume made through the relay opens again at once, though listings lag', async () => {
  // The proof would wait for the listing.
  const relay = await bench.relay({ ...(await flickr({ listingLagMs: 3_600_000 })).store, prove: undefined });
  const created = await createVolume(relay, 'a password', { platform });
  await created.writeFile('/note', Buffer.from('kept'));
  await created.commit();
  await created.close();
  const opened = await openVolume(relay, { password: 'a password' }, { platform });
  expect((await opened.stat('/note'))?.size).toBe(4);
  await opened.close();
});

test('a host that alters images fails the proof', async () => {
  const relay = await bench.relay((await flickr({ alterOriginals: true })).store);
  const png = randomPng(1000);
  const image = await relay.put(nativeLabel(), png);
  await expect(relay.prove?.(image, png)).rejects.toMatchObject({ code: 'restricted' });
});

test('the info has what a share link needs, and no credential', async () => {
  const { simulator, store } = await flickr();
  const appUrl = 'https://example.test/ffs/';
  const { origin, token } = await bench.start({ store, appUrl: async () => appUrl });
  const address = `flickr:${simulator.userId}`;
  const publicSource = { address, apiKey: simulator.apiKey, flickrUrl: simulator.url };
  expect(await relayInfo(origin, token)).toEqual({
    appUrl,
    ticket: expect.any(String),
    store: { address: store.address, traits: store.traits, empty: true, publicSource },
  });

  const local = await bench.start({ store: await openStore(bench.folder()) });
  expect((await relayInfo(local.origin, local.token)).store).not.toHaveProperty('publicSource');
});
