import { APP_FILES, cacheOf, ENTRY_FILES, ON_DEMAND, WORKER_PREFIX } from './app-files.ts';

/** The first rows and thumbnails have the line to themselves for this long. */
const HEAD_START_MS = 1000;
const RETRY_MS = 30_000;
/** The word lists that judge a new password are larger than the rest of the app, and only a writer needs them. */
const WRITERS_ONLY = /strength-/;

const addressOf = (file: string) => new URL(file || '.', location.href).href;

/** A module that is preloaded stays in the page, so this works without a service worker too. */
function preload(href: string): void {
  if (document.querySelector(`link[href="${CSS.escape(href)}"]`)) return;
  document.head.append(Object.assign(document.createElement('link'), { rel: 'modulepreload', href }));
}

/** Fills the cache from which the service worker answers. A tab that is still open may need the last release's files. */
async function store(files: string[], wanted: string[]): Promise<void> {
  const cache = await cacheOf(addressOf(''));
  const held = (await cache.keys()).map(({ url }) => url);
  const before: string[] = (await (await cache.match(addressOf(APP_FILES)))?.json()) ?? [];
  await cache.addAll(wanted.map(addressOf).filter((url) => !held.includes(url)));
  // A site need not have settings, so one absent file does not stop the others.
  await Promise.allSettled(ENTRY_FILES.map((file) => cache.add(addressOf(file))));
  if (String(before) === String(files)) return;
  const needed = [...ENTRY_FILES, ...files, ...before].map(addressOf);
  await Promise.all(held.filter((url) => !needed.includes(url)).map((url) => cache.delete(url)));
}

interface Needs {
  writable: boolean;
  loadInWorker(urls: string[]): Promise<void>;
}

async function fetchAll({ writable, loadInWorker }: Needs): Promise<void> {
  const files: string[] = await (await fetch(addressOf(APP_FILES), { cache: 'no-cache' })).json();
  const wanted = files.filter((file) => !ON_DEMAND.test(file) && (writable || !WRITERS_ONLY.test(file)));
  const scripts = wanted.filter((file) => file.endsWith('.js'));
  // The site may have been updated since this page loaded, and then these are another release's scripts.
  if (!scripts.some((file) => addressOf(file) === document.scripts[0].src)) return store(files, wanted);
  for (const file of scripts) if (!file.startsWith(WORKER_PREFIX)) preload(addressOf(file));
  await Promise.all([
    loadInWorker(scripts.filter((file) => file.startsWith(WORKER_PREFIX)).map(addressOf)),
    store(files, wanted),
  ]);
}

/** Fetches the parts of the app that the first listing did not need, and tries until `signal` aborts. */
export function keepApp(needs: Needs, signal: AbortSignal): void {
  if (!__SERVICE_WORKER__) return;
  const tryAfter = (ms: number) =>
    setTimeout(() => signal.aborted || fetchAll(needs).catch(() => tryAfter(RETRY_MS)), ms);
  tryAfter(HEAD_START_MS);
}
