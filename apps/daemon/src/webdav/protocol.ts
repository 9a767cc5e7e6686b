// Hands a request to Nephele, in the form that it expects, and refuses what it would get wrong.

import { refusal } from '@ffs/core';
import type { Request, Response } from 'express';
import { VolumeAdapter } from './adapter.ts';
import { catchUp } from './classic.ts';
import type { Disk } from './disk.ts';
import * as dav from './library.ts';
import { listInPages } from './pages.ts';
import { USER } from './password.ts';
import { namesOf, urlPathOf } from './paths.ts';
import { wholeTrees } from './whole-trees.ts';
import { withXmlOf } from './xml.ts';

const READING = { OPTIONS: dav.OPTIONS, GET: dav.GET_HEAD, HEAD: dav.GET_HEAD, PROPFIND: dav.PROPFIND };
const { PUT, MKCOL, DELETE, COPY, MOVE, PROPPATCH, LOCK, UNLOCK } = dav;
const METHODS: Record<string, typeof dav.Method | undefined> = {
  ...READING,
  ...{ PUT, MKCOL, DELETE, COPY, MOVE, PROPPATCH, LOCK, UNLOCK },
};

/** A program that dies keeps its locks for this long. Living ones renew them. */
const OPTIONS = { ...dav.defaults, minLockTimeout: 1000, maxLockTimeout: 3600_000 };

const checks: dav.Plugin = {
  // New contents may have an older time, so only the very same date shows that a client's copy is current.
  async preGet({ headers }, _response, { properties, resource }) {
    const date = Date.parse(String(await properties.get('getlastmodified')));
    const isOther = (given: unknown) =>
      !!given && !String(given).includes('"') && Date.parse(String(given)) !== date;
    if (isOther(headers['if-modified-since'])) delete headers['if-modified-since'];
    if (isOther(headers['if-range'])) delete headers.range;
    // Nephele refuses to send the last bytes of a file that has fewer.
    if (Number(/^bytes=-(\d+)$/.exec(headers.range ?? '')?.[1]) > (await resource.getLength()))
      delete headers.range;
  },
  async beforeHead(_request, response, { resource }) {
    response.set('Content-Length', String(await resource.getLength()));
  },
  async beforePropfind(_request, response, { resource, depth }) {
    if (depth !== 'infinity' || !(await resource.isCollection())) return;
    response.status(403).type('xml').send('<error xmlns="DAV:"><propfind-finite-depth/></error>');
    return false;
  },
  // A condition that fails comes before a lock in the way.
  prePut: (request, response, { method }) => method.checkConditionalHeaders(request, response),
  // Nephele answers these two with 207, which clients take for success.
  async preLockRefresh(request, response, { method, resource }) {
    const tokens = method.getRequestLockTockens(request);
    const { all } = await method.getLocks(request, response, resource);
    if (!all.some(({ token }) => tokens.includes(token)))
      throw new dav.PreconditionFailedError('There is no such lock.');
  },
  async beforeUnlock(_request, _response, { lock }) {
    if (!lock) throw new dav.ResourceTreeNotCompleteError('There is no such lock.');
  },
};

/** A URL or a path, as a path that every parser reads alike. */
function canonical(target: string, { headers }: Request): string {
  const [, origin, path] = /^(https?:\/\/[^/]*)?(.*)$/is.exec(target) ?? [];
  if (origin && !(URL.canParse(origin) && new URL(origin).host === new URL(`http://${headers.host}`).host))
    throw new dav.BadGatewayError('That is on another server.');
  return urlPathOf(namesOf(path || '/'), path.endsWith('/'));
}

function tidy(request: Request): void {
  const { headers, method } = request;
  request.originalUrl = method === 'OPTIONS' ? '/' : canonical(request.url, request);
  if (typeof headers.destination === 'string') headers.destination = canonical(headers.destination, request);
  // Windows may leave out the brackets.
  headers['lock-token'] &&= `<${String(headers['lock-token']).replace(/^<|>$/g, '')}>`;
  // A server may answer several ranges with the whole file.
  if (headers.range?.includes(',')) delete headers.range;
  if (method !== 'PUT') return;
  if (headers['content-range']) throw new dav.BadRequestError('Send the whole file, not a range of it.');
  if ((headers['content-encoding'] ?? 'identity') !== 'identity')
    throw new dav.MediaTypeNotSupportedError('Send the file as it is, with no Content-Encoding.');
}

export async function answer(disk: Disk, request: Request, response: Response): Promise<void> {
  const adapter = new VolumeAdapter(disk, request, response);
  const Method = METHODS[request.method] ?? adapter.getMethod(request.method);
  if (!disk.writable && !(request.method in READING)) throw refusal('EROFS', disk.subdir);
  tidy(request);
  await catchUp(disk, request, (url) => adapter.newResource(new URL(url, adapter.baseUrl)));
  // Office opens files for writing only if it sees this.
  response.set('MS-Author-Via', 'DAV');
  Object.assign(response.locals, {
    ...{ adapter, adapterConfig: adapter, baseUrl: adapter.baseUrl, user: { username: USER } },
    ...{ plugins: [checks, wholeTrees], errors: [], debug() {} },
  });
  const [method, reply] = [withXmlOf(request, new Method(OPTIONS)), response as dav.AuthResponse];
  await (Method === dav.PROPFIND
    ? listInPages(method, adapter.pages, request, reply)
    : method.run(request, reply));
}
