import type { Get, Reply } from './api.ts';

export interface Request {
  url: string;
  method: 'GET' | 'POST';
  fields: Record<string, string>;
  /** `onSent` is called once its last byte is out. */
  photo?: { png: Uint8Array; onSent(): void };
  signal?: AbortSignal;
}

/** The same, in the two forms that Flickr takes. */
interface Signature {
  header: string;
  fields: Record<string, string>;
}

/** How this runtime reaches Flickr. */
export interface Line {
  get: Get;
  /** Resolves whatever the status. */
  send(request: Request, signature: Signature): Promise<Reply>;
  /** True in a browser, which may be shown neither the reply to an upload nor Flickr's clock. */
  hidesReplies?: boolean;
  onWait?: (message: string) => void;
}
