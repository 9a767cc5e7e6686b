import type { OpenOptions, UnlockOptions } from '../api/options.ts';
import { ignore } from '../async.ts';
import { FfsError } from '../errors.ts';
import type { Catalog } from '../images/catalog.ts';
import { deliversAny } from '../images/lag.ts';
import { type SeenVersion, ShareMark } from './share-mark.ts';
import { ShareSource, type ShareVersion } from './share-source.ts';
import type { ShareToken } from './token.ts';

const REPLAYED = 'The store holds an older version of this share than this device has already seen.';

/** Follows a share's versions for its receiver, and never goes back to an older one. */
export class ShareFollower {
  readonly #catalog: Catalog;
  readonly #token: ShareToken;
  readonly #source: ShareSource;
  readonly #mark: ShareMark;
  readonly #warn: (message: string) => void;
  #seen: SeenVersion = { clock: 0, time: 0 };
  #hasWarned = false;

  constructor(catalog: Catalog, token: ShareToken, source: ShareSource, options: UnlockOptions) {
    this.#catalog = catalog;
    this.#token = token;
    this.#source = source;
    this.#mark = new ShareMark(options.platform, token, options.local);
    this.#warn = options.onWarning ?? ignore;
  }

  get #mayBeLag(): boolean {
    const catalog = this.#catalog;
    return catalog.lagMs > 0 && catalog.now() - this.#seen.time < 2 * catalog.lagMs;
  }

  async #accept(version: ShareVersion): Promise<ShareVersion> {
    if (version.clock === this.#seen.clock) return version;
    this.#seen = { clock: version.clock, time: this.#catalog.now() };
    this.#hasWarned = false;
    // A frozen share has no later content to withhold, so it leaves nothing on the machine.
    if (version.follow === false) return version;
    await this.#mark.save(this.#seen).catch((error) => {
      this.#warn(`Could not save this machine's mark, so a rollback may go unnoticed: ${error.message}`);
    });
    return version;
  }

  async first({ acceptRollback }: OpenOptions): Promise<ShareVersion> {
    this.#seen = (await this.#mark.read()) ?? this.#seen;
    const version = await this.#source.newest(this.#seen.clock);
    if (version.clock >= this.#seen.clock || acceptRollback) return this.#accept(version);
    if (this.#mayBeLag)
      throw new FfsError('unreachable', `${REPLAYED} Its listings can lag, so try again in a few minutes.`);
    throw new FfsError('rolled-back', `${REPLAYED} Tell whoever sent the link.`, { next: 'accept-rollback' });
  }

  /** A version later than all before it, if there is one. Throws once the share has been revoked. */
  async next(): Promise<ShareVersion | undefined> {
    const catalog = this.#catalog;
    // A listing of the index is small, and shows deletions.
    const isCheap = catalog.isPartial && catalog.lagMs === 0;
    await catalog.refresh(isCheap ? 'full' : 'recent');
    const images = ShareSource.imagesIn(catalog, this.#token);
    if (!isCheap && !(await deliversAny(catalog, images))) await catalog.refresh('full');
    const version = await this.#source.newest(this.#seen.clock);
    if (version.clock > this.#seen.clock) return this.#accept(version);
    if (version.clock < this.#seen.clock && !this.#mayBeLag && !this.#hasWarned) {
      this.#hasWarned = true;
      this.#warn(`${REPLAYED} The newer one is still shown.`);
    }
    return undefined;
  }
}
