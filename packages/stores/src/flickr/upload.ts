import { FfsError } from '@ffs/core';
import { codeError, type Reply, statusError, transientFailure } from './api.ts';

/** Flickr fills in the account's defaults for whatever is left out, so nothing is. */
export function uploadFields(title: string, isPublic: boolean): Record<string, string> {
  return {
    title,
    is_public: isPublic ? '1' : '0',
    is_friend: '0',
    is_family: '0',
    // Safe, "other" rather than a photograph, and hidden from public search.
    safety_level: '1',
    content_type: '3',
    hidden: '2',
  };
}

function uploadError(code: number): FfsError {
  switch (code) {
    case 3:
    case 14:
      return transientFailure(`upload error ${code}`);
    case 5:
      return new FfsError('unreachable', 'Flickr does not take this file for a picture.');
    case 6:
      return new FfsError(
        'full',
        'The Flickr account has reached its upload limit, which for a free account is 1,000 items. It needs Pro.',
      );
    case 8:
      return new FfsError('unreachable', 'Flickr refuses an image this large.');
    default:
      return codeError(code);
  }
}

/** The reply is XML whatever was asked for, and has status 200 even when the upload failed. */
export function uploadedPhotoId({ status, bytes }: Reply): string {
  if (status !== 200) throw statusError(status, 'Flickr');
  const xml = new TextDecoder().decode(bytes);
  const id = /<photoid\b[^>]*>\s*(\w+)\s*<\/photoid>/.exec(xml)?.[1];
  if (id) return id;
  const code = /<err\b[^>]*\bcode="(\d+)"/.exec(xml)?.[1];
  throw code ? uploadError(Number(code)) : transientFailure('a reply that cannot be read');
}

/** The upload went out from a browser, which does not say how it ended. */
export class UnreadReply extends FfsError {
  constructor() {
    super('unreachable', "Flickr's answer to an upload cannot be read.", { retryable: true });
  }
}
