import { hasCode, type ListPage, type Store, type StoredImage } from '@ffs/core';
import { INDEX_PREFIX } from '../names/image-names.ts';
import { resumablePages } from './paging.ts';

/** What a single store says of a listing of its index folder. */
export const INDEX_ONLY: Pick<ListPage, 'unlisted'> = { unlisted: [{ prefix: '' }] };

export interface FolderPage {
  images: StoredImage[];
  time: number;
  /** Whether the index folder is among this page's subfolders. */
  showsIndex: boolean;
  /** The token of the folder's next page. */
  next?: string;
}

/** `folder` is '' for the top, or the prefix of the index folder. */
type FolderReader = (folder: string, token: string | undefined, signal?: AbortSignal) => Promise<FolderPage>;

interface Cursor {
  step: 'only-index' | 'index' | 'top' | 'top-until-index';
  token?: string;
}

/**
 * The listing of a host that gives one folder at a time. The index folder is read before the top, so that the
 * data of each listed commit is listed too. A store that has shown no index folder is spared that request.
 */
export function twoFolderListing(read: FolderReader): Store['list'] {
  let hasIndex = false;

  async function fetchPage({ step, token }: Cursor, signal: AbortSignal | undefined) {
    const isIndex = step === 'only-index' || step === 'index';
    const { images, time, showsIndex, next } = await read(isIndex ? INDEX_PREFIX : '', token, signal);
    if (isIndex && images.length > 0) hasIndex = true;
    const page: ListPage = { images, time, ...(step === 'only-index' && INDEX_ONLY) };
    let cursor: Cursor | undefined;
    if (step === 'top-until-index' && showsIndex) cursor = { step: 'index' };
    else if (next !== undefined) cursor = { step, token: next };
    else if (step === 'index') cursor = { step: 'top' };
    return { page, next: cursor };
  }

  return ({ indexOnly, signal } = {}) => {
    const everything: Cursor = { step: hasIndex ? 'index' : 'top-until-index' };
    const first: Cursor = indexOnly ? { step: 'only-index' } : everything;
    return resumablePages(first, (cursor) =>
      fetchPage(cursor, signal).catch((error) => {
        // A bucket's policy may allow only the very prefix that format 1 needs.
        if (indexOnly && cursor === first && hasCode(error, 'restricted'))
          return fetchPage(everything, signal);
        throw error;
      }),
    );
  };
}
