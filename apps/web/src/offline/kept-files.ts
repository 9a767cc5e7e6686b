import { cacheOf, ENTRY_FILES, ON_DEMAND } from './app-files.ts';

const HOST_PATIENCE_MS = 3000;

async function keptCopy(scope: string, file: string): Promise<Response | undefined> {
  // Where storage is blocked, the host answers.
  return (await cacheOf(scope).catch(() => undefined))?.match(scope + file, { ignoreVary: true });
}

/** The host's answer, so that a new release shows at once, unless the host fails or is slow and there is a copy. */
async function hostFirst(request: Request, kept: Promise<Response | undefined>): Promise<Response> {
  const fresh = fetch(request);
  const usable = fresh.then(
    (response) => (response.status < 500 ? response : undefined),
    () => undefined,
  );
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, HOST_PATIENCE_MS));
  return (await Promise.race([usable, late])) ?? (await kept) ?? fresh;
}

async function fetchAsset(scope: string, request: Request): Promise<Response> {
  const response = await fetch(request);
  if (response.ok && ON_DEMAND.test(request.url)) {
    const copy = response.clone();
    cacheOf(scope)
      .then((cache) => cache.put(request.url, copy))
      .catch(() => {});
  }
  return response;
}

/** The service worker's answer to a request for one of the app's own files. Undefined for any other request. */
export function answerForApp(scope: string, request: Request): Promise<Response> | undefined {
  if (request.method !== 'GET' || !request.url.startsWith(scope)) return undefined;
  const file = request.url.slice(scope.length).replace(/^index\.html|[?#].*/g, '');
  // The name of an asset changes with its content.
  if (file.startsWith('assets/'))
    return keptCopy(scope, file).then((kept) => kept ?? fetchAsset(scope, request));
  return ENTRY_FILES.includes(file) ? hostFirst(request, keptCopy(scope, file)) : undefined;
}
