import { FfsError, hasCode } from '@ffs/core';
import { isImagePath } from '../names/image-names.ts';

/** What a bucket with versioning holds under a name: a past or present content, or the marker that hides those. */
export interface Version {
  name: string;
  id: string;
  isLatest: boolean;
  isMarker: boolean;
}

export interface VersionPage {
  versions: Version[];
  isTruncated: boolean;
}

/** Requests that fail with an `FfsError`. */
interface VersionRequests {
  /** The first page of the versions in one folder whose names start with `start`. */
  list(start: string): Promise<VersionPage>;
  delete(version: Version): Promise<void>;
}

const isHidden = ({ isLatest, isMarker }: Version) => !isLatest && !isMarker;
const isTransient = (error: unknown): error is FfsError => error instanceof FfsError && !!error.retryable;
const MOST_PAGES = 100;
const ADVICE =
  'They are billed, and old passwords open them. A lifecycle rule that expires noncurrent versions removes them.';

/** With versioning, which Backblaze B2 has by default, a deletion only hides an image. */
export class HiddenVersions {
  readonly #address: string;
  readonly #requests: VersionRequests;
  #hasMarkers: boolean | undefined;
  #wasRefused = false;
  /** A deletion's reply did not tell, and the keys may not look. */
  #isUnknown = false;

  constructor(address: string, requests: VersionRequests) {
    this.#address = address;
    this.#requests = requests;
  }

  /** Erases what the deletion of `name` has hidden. `leftMarker` is undefined where the reply does not tell. */
  async erase(name: string, leftMarker: boolean | undefined): Promise<void> {
    if (!(leftMarker ?? this.#hasMarkers ?? true)) return;
    if (leftMarker) this.#hasMarkers = true;
    try {
      await this.#eraseAll(name);
    } catch (error) {
      if (isTransient(error)) {
        if (this.#hasMarkers || error.rateLimited) throw error;
        // To a browser, a refusal without a CORS header looks the same. So the next deletion asks again.
        return;
      }
      // Keys that may not erase, or a lock, are how an owner protects a bucket. The image is deleted all the same.
      if (this.#hasMarkers) this.#wasRefused = true;
      else this.#isUnknown = hasCode(error, 'restricted');
    }
    this.#hasMarkers ??= false;
  }

  async #eraseAll(name: string): Promise<void> {
    for (let page = 0; page < MOST_PAGES; page++) {
      const { versions, isTruncated } = await this.#requests.list(name);
      const own = versions.filter((version) => version.name === name);
      const [hidden, markers] = [own.filter(isHidden), own.filter(({ isMarker }) => isMarker)];
      if (markers.length > 0) this.#hasMarkers = true;
      for (const version of hidden) await this.#requests.delete(version);
      if (isTruncated && own.length === versions.length) {
        if (hidden.length > 0) continue;
        break;
      }
      // Markers go last, since the image would come back without them.
      for (const marker of markers) await this.#requests.delete(marker);
      return;
    }
    this.#wasRefused = true;
  }

  /** Others' deletions are only named: those versions may be what saves a store that was emptied by mistake. */
  async describe(folders: string[]): Promise<string | undefined> {
    if (this.#wasRefused) {
      const reason = 'these keys lack s3:ListBucketVersions or s3:DeleteObjectVersion, or a lock holds them';
      return `${this.#address} keeps deleted images as hidden versions: ${reason}. ${ADVICE}`;
    }
    if (this.#isUnknown)
      return `If ${this.#address} has versioning, it keeps deleted images: these keys lack s3:ListBucketVersions to tell. ${ADVICE}`;
    for (const folder of folders) {
      try {
        const { versions } = await this.#requests.list(folder);
        if (versions.some((version) => isHidden(version) && isImagePath(version.name)))
          return `${this.#address} keeps hidden versions of files that were deleted or replaced earlier. ${ADVICE}`;
      } catch (error) {
        // Many hosts and keys can never list versions, which is no cause for a warning.
        if (isTransient(error))
          return `If ${this.#address} has versioning, it may keep deleted images: it did not answer when asked for them. ${ADVICE}`;
      }
    }
    return undefined;
  }
}
