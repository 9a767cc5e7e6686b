import { withBytesSpelled } from '../paths.ts';

/** A player asks again for the rest, so a seek fetches little more than it plays. */
const MAX_REPLY_BYTES = 2 << 20;

/** Stored files run no script and make no request, even in a tab of their own. */
const SAFETY = {
  'Content-Security-Policy': "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:",
  'X-Content-Type-Options': 'nosniff',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'Cache-Control': 'no-store',
};

export interface Head {
  status: number;
  headers: Record<string, string>;
  range?: { start: number; end: number };
  /** See `readPort`. It comes with the head, since the tab may close before it sends anything more. */
  lifeline?: string;
}

function disposition(kind: 'attachment' | 'inline', name: string): string {
  const encoded = encodeURIComponent(withBytesSpelled(name)).replace(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  return `${kind}; filename*=UTF-8''${encoded}`;
}

export function downloadHead(name: string, size: number | undefined): Head {
  const headers = {
    ...SAFETY,
    'Content-Type': 'application/octet-stream',
    'Content-Disposition': disposition('attachment', name),
    ...(size !== undefined && { 'Content-Length': String(size) }),
  };
  return { status: 200, headers };
}

/** The reply to a request for a file that is shown in the browser. A range that makes no sense is ignored. */
export function previewHead(name: string, type: string, size: number, rangeHeader: string | null): Head {
  const headers = {
    ...SAFETY,
    'Content-Type': type,
    'Content-Disposition': disposition('inline', name),
    'Accept-Ranges': 'bytes',
  };
  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(rangeHeader ?? '') ?? [];
  if ((!first && !last) || (first && last && Number(last) < Number(first))) {
    return { status: 200, headers: { ...headers, 'Content-Length': String(size) } };
  }
  const start = first ? Number(first) : Math.max(0, size - Number(last));
  if (start >= size) return { status: 416, headers: { ...SAFETY, 'Content-Range': `bytes */${size}` } };
  const end = Math.min(size, first && last ? Number(last) + 1 : start + MAX_REPLY_BYTES);
  return {
    status: 206,
    headers: {
      ...headers,
      'Content-Length': String(end - start),
      'Content-Range': `bytes ${start}-${end - 1}/${size}`,
    },
    range: { start, end },
  };
}
