// The service worker's side of receiving photos from another app. They are in the clear, so they stay in memory.

const PATIENCE_MS = 60_000;

let held: File[] = [];

export const isForShareTarget = (scope: string, { method, url }: Request) =>
  method === 'POST' && url.split('#')[0] === `${scope}share-target`;

/** Opens the app. The browser carries the fragment, which names the store, over the redirect. */
export async function receive(scope: string, request: Request): Promise<Response> {
  const form = await request.formData().catch(() => new FormData());
  held = form.getAll('photos').filter((part) => part instanceof File);
  return Response.redirect(scope, 303);
}

/** Keeps the service worker alive for the page that will ask. */
export async function awaitPage(received: Promise<unknown>): Promise<void> {
  await received;
  const files = held;
  await new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  files.length = 0;
}

export const takeReceived = (): File[] => held.splice(0);
