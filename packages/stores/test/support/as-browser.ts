import { vi } from 'vitest';

export const ORIGIN = 'https://app.test';
const SIMPLE_HEADERS = ['range'];

const allows = (reply: Response, what: string, value: string) =>
  (reply.headers.get(`access-control-allow-${what}`) ?? '')
    .toLowerCase()
    .split(/,\s*/)
    .some((allowed) => allowed === '*' || allowed === value.toLowerCase());

/** Holds `fetch` to the cross-origin rules of a page at `ORIGIN`, until `vi.unstubAllGlobals`. */
export function fetchAsBrowser(): { underWay: number } {
  const { fetch } = globalThis;
  const line = { underWay: 0 };

  async function preflight(url: string, method: string, names: string[]): Promise<boolean> {
    const asked = { 'Access-Control-Request-Method': method, 'Access-Control-Request-Headers': names.join() };
    const reply = await fetch(url, { method: 'OPTIONS', headers: { Origin: ORIGIN, ...asked } });
    const isAllowed =
      allows(reply, 'methods', method) && names.every((name) => allows(reply, 'headers', name));
    return reply.ok && allows(reply, 'origin', ORIGIN) && isAllowed;
  }

  async function crossOrigin(url: string, { mode, method = 'GET', ...init }: RequestInit): Promise<Response> {
    const headers = new Headers(init.headers);
    const names = [...headers.keys()].filter((name) => !SIMPLE_HEADERS.includes(name));
    const isSimple = ['GET', 'HEAD', 'POST'].includes(method) && names.length === 0;
    if (!isSimple && !(await preflight(url, method, names))) throw new TypeError('Failed to fetch');
    headers.set('Origin', ORIGIN);
    const reply = await fetch(url, { ...init, method, headers });
    const body = await reply.arrayBuffer();
    if (mode === 'no-cors') return Response.error();
    if (!allows(reply, 'origin', ORIGIN)) throw new TypeError('Failed to fetch');
    return new Response(body.byteLength > 0 ? body : null, { status: reply.status });
  }

  vi.stubGlobal('origin', ORIGIN);
  vi.stubGlobal('fetch', (url: string, init: RequestInit = {}) => {
    line.underWay++;
    return crossOrigin(url, init).finally(() => line.underWay--);
  });
  return line;
}
