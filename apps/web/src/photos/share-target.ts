// The service worker's side of receiving photos from another app. They are in the clear, so they stay in memory,
// and the browser's storage holds only a mark that a batch has come.

/** What one share has brought. It has no files if they did not arrive, or if the worker has since been stopped. */
export type Batch = [id: string, files: File[]];

const PATIENCE_MS = 60_000;

const held = new Map<string, File[]>();

/** Where storage is full or blocked, a batch is known for as long as this worker runs. */
const withMarks = <T>(scope: string, use: (marks: Cache) => Promise<T>) =>
  caches
    .open(`ffs-received ${scope}`)
    .then(use)
    .catch(() => undefined);

export const isForShareTarget = (scope: string, { method, url }: Request) =>
  method === 'POST' && url.split('#')[0] === `${scope}share-target`;

/** Opens the app. The browser carries the fragment, which names the store, over the redirect. */
export async function receive(scope: string, request: Request): Promise<Response> {
  const id = scope + crypto.randomUUID();
  await withMarks(scope, (marks) => marks.put(id, new Response()));
  const form = await request.formData().catch(() => new FormData());
  held.set(
    id,
    form.getAll('photos').filter((part) => part instanceof File),
  );
  return Response.redirect(scope, 303);
}

/** Keeps the service worker alive for the page that will ask. */
export async function awaitPage(received: Promise<unknown>): Promise<void> {
  await received;
  await new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
}

/** The batches that wait, less those that a page has now stored or been told to drop. */
export async function waitingBatches(scope: string, settled: string[]): Promise<Batch[]> {
  for (const id of settled) {
    held.delete(id);
    await withMarks(scope, (marks) => marks.delete(id));
  }
  const marked = (await withMarks(scope, (marks) => marks.keys())) ?? [];
  return [...new Map([...marked.map(({ url }): Batch => [url, []]), ...held])];
}
