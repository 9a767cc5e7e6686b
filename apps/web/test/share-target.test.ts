import { afterEach, expect, it, vi } from 'vitest';

const SCOPE = 'https://app.example/';

afterEach(() => void vi.unstubAllGlobals());

/** Gives a function that starts the service worker afresh, with the same storage. */
function browser({ isFull = false } = {}) {
  const urls = new Set<string>();
  const cache = {
    put: async (url: string) => (isFull ? Promise.reject(new Error('quota')) : urls.add(url)),
    delete: async (url: string) => urls.delete(url),
    keys: async () => [...urls].map((url) => ({ url })),
  };
  vi.stubGlobal('caches', { open: async () => cache });
  return async () => {
    vi.resetModules();
    const { receive, waitingBatches } = await import('../src/photos/share-target.ts');
    const post = (body: BodyInit) => receive(SCOPE, new Request(SCOPE, { method: 'POST', body }));
    return {
      post,
      share(name: string) {
        const form = new FormData();
        form.append('photos', new File(['photo'], name));
        return post(form);
      },
      names: async () => (await waitingBatches(SCOPE, [])).map(([, files]) => files.map(({ name }) => name)),
      settleFirst: async () => waitingBatches(SCOPE, [(await waitingBatches(SCOPE, []))[0][0]]),
    };
  };
}

it.each([false, true])('offers each share until a page settles it (storage full: %s)', async (isFull) => {
  const worker = await browser({ isFull })();
  for (const name of ['a.jpg', 'b.jpg']) await worker.share(name);
  await worker.post('cut short');
  for (const _ of [1, 2]) expect(await worker.names()).toEqual([['a.jpg'], ['b.jpg'], []]);
  await worker.settleFirst();
  expect(await worker.names()).toEqual([['b.jpg'], []]);
});

it('tells of a share that was not settled when the worker stopped', async () => {
  const start = browser();
  await (await start()).share('a.jpg');
  const later = await start();
  expect(await later.names()).toEqual([[]]);
  await later.settleFirst();
  expect(await (await start()).names()).toEqual([]);
});
