// Nephele builds a whole listing in memory, at some 14 KB a name. So it is asked for one page at a time.

import { once } from 'node:events';
import type { Request } from 'express';
import { type AuthResponse, type Method, ResourceNotFoundError, ServiceUnavailableError } from './library.ts';

const NAMES_PER_PAGE = 500;

/** Where one request is in its folder. */
export class Pages<Member> {
  hasMore = false;
  count = 0;
  #members: AsyncIterator<Member> | undefined;

  /** Only the first call's `members` are read. */
  async next(members: AsyncIterable<Member>): Promise<Member[]> {
    this.#members ??= members[Symbol.asyncIterator]();
    this.count++;
    const page: Member[] = [];
    do {
      const { done, value } = await this.#members.next();
      this.hasMore = !done;
      if (!done) page.push(value);
    } while (this.hasMore && page.length < NAMES_PER_PAGE);
    return page;
  }
}

/** Runs a PROPFIND for each page, and sends their responses as one document. */
export async function listInPages(
  method: Method,
  pages: Pages<unknown>,
  request: Request,
  response: AuthResponse,
) {
  const { renderXml, sendBodyContent } = method;
  const closed = new AbortController();
  response.on('close', () => closed.abort());

  method.renderXml = (tree, prefixes) => {
    // Clients take a name with an error beside it for one that is gone.
    if (response.locals.errors.some(({ statusCode }: { statusCode: number }) => statusCode >= 500))
      throw new ServiceUnavailableError('A part of the folder could not be read. Ask again.');
    // Each page starts with the folder itself.
    if (response.headersSent) tree.multistatus.response.shift();
    return renderXml(tree, prefixes);
  };
  method.sendBodyContent = async (_response, xml, encoding) => {
    if (!response.headersSent && !pages.hasMore) return sendBodyContent.call(method, response, xml, encoding);
    const [, start, namespaces, responses = ''] =
      /^(.*?<multistatus([^>]*?))(?:\/>|>(.*)<\/multistatus>)$/s.exec(xml) ?? [];
    response.write(
      response.headersSent
        ? responses.replaceAll('<response>', () => `<response${namespaces}>`)
        : `${start}>${responses}`,
    );
    // Nephele sets the same headers for each page.
    response.set = () => response;
    if (!pages.hasMore) response.end('</multistatus>');
  };

  do {
    if (response.writableNeedDrain) await once(response, 'drain', { signal: closed.signal });
    const { count } = pages;
    await method.run(request, response);
    if (pages.hasMore && pages.count === count)
      throw new ResourceNotFoundError('A file has replaced the folder.');
  } while (pages.hasMore && !closed.signal.aborted);
}
