import type { ServerResponse } from 'node:http';
import { checkChoice, checkNumber } from './settings.ts';

const TARGETS = ['upload', 'write', 'api', 'download', 'oauth'] as const;
const KINDS = ['500', '504', '429', '404', 'hang', 'cut', 'garbage', 'code'] as const;
const COUNTS = ['code', 'skip', 'count', 'every'] as const;

export type FaultTarget = (typeof TARGETS)[number];

export interface Fault {
  /** `write` is uploads and deletions together. */
  on: FaultTarget;
  /** `garbage` is a 200 that cannot be parsed, and `code` one of Flickr's own errors. */
  kind: (typeof KINDS)[number];
  /** For the kind `code`. 105 by default. */
  code?: number;
  /** With `after` the request takes effect first; a download hangs or is cut half way. */
  when?: 'before' | 'after';
  /** Only this REST method. */
  method?: string;
  /** Lets this many requests pass first. */
  skip?: number;
  /** Strikes one request in this many, starting with the first. */
  every?: number;
  /** Ends after this many strikes. Without it, never. */
  count?: number;
}

export function checkFault(input: object): Fault {
  const fields: Record<string, unknown> = { ...input };
  for (const name of Object.keys(fields)) {
    checkChoice("A fault's field", name, ['on', 'kind', 'when', 'method', ...COUNTS]);
  }
  const fault: Fault = {
    on: checkChoice('on', fields.on, TARGETS),
    kind: checkChoice('kind', String(fields.kind), KINDS),
    when: checkChoice('when', fields.when ?? 'before', ['before', 'after']),
    method: fields.method === undefined ? undefined : String(fields.method),
  };
  for (const name of COUNTS) {
    if (fields[name] !== undefined) fault[name] = checkNumber(name, fields[name], name === 'every' ? 1 : 0);
  }
  return fault;
}

/** Decides which requests fail. It counts and never draws lots, so a run can be repeated. */
export class FaultPlan {
  #entries: { fault: Fault; seen: number; struck: number }[] = [];

  add(fault: Fault): void {
    this.#entries.push({ fault, seen: 0, struck: 0 });
  }

  clear(): void {
    this.#entries = [];
  }

  next(targets: FaultTarget[], method?: string): Fault | undefined {
    let chosen: Fault | undefined;
    for (const entry of this.#entries) {
      const { on, method: only, skip = 0, every = 1, count = Infinity } = entry.fault;
      if (!targets.includes(on) || (only !== undefined && only !== method)) continue;
      const position = entry.seen++ - skip;
      if (chosen || position < 0 || position % every !== 0 || entry.struck >= count) continue;
      entry.struck++;
      chosen = entry.fault;
    }
    return chosen;
  }
}

const REASONS: Record<number, string> = {
  429: 'Too Many Requests',
  500: 'Internal Server Error',
  504: 'Gateway Timeout',
};

/** An error as Flickr's front servers send it: HTML or nothing, with no CORS header and no `Retry-After`. */
export function sendErrorPage(response: ServerResponse, status: number): void {
  const reason = REASONS[status];
  response.writeHead(status, { 'Content-Type': 'text/html' });
  response.end(reason ? `<html><body><h1>${status} ${reason}</h1></body></html>\n` : '');
}

/** Fails a request. Where Flickr has no error codes, the kind `code` is a 500. */
export function strike(fault: Fault, response: ServerResponse, sendCode?: (code: number) => void): void {
  switch (fault.kind) {
    case 'hang':
      break;
    case 'cut':
      response.destroy();
      break;
    case 'garbage':
      response.writeHead(200, { 'Content-Type': 'text/html', 'Access-Control-Allow-Origin': '*' });
      response.end('<html><body>We are having a hiccup.');
      break;
    case 'code':
      if (sendCode) sendCode(fault.code ?? 105);
      else sendErrorPage(response, 500);
      break;
    default:
      sendErrorPage(response, Number(fault.kind));
  }
}
