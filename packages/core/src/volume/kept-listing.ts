// A host that lists neither quickly nor by prefix is asked only for what is new since this machine last listed it.
import type { LocalState } from '../api/local.ts';
import type { Platform } from '../api/platform.ts';
import type { StoredImage } from '../api/store.ts';
import { ignore } from '../async.ts';
import { toHex, utf8 } from '../bytes.ts';
import { deriveKey, seal, unseal } from '../crypto/sealing.ts';
import { compareDots } from '../dot.ts';
import type { Catalog } from '../images/catalog.ts';
import { Keyring } from '../images/keyring.ts';
import { MOST_SALTS } from '../keys/salts.ts';
import type { PasswordKey } from '../keys/slots.ts';
import { DAY } from '../time.ts';

/** Fewer are listed in one call. */
const FEWEST_IMAGES = 500;
/** What the first page of a short listing can take besides what is new. */
const MOST_IMAGES_TO_REACH_BACK = 50;
/** Only a full listing shows what others have deleted. */
const LIFE_DAYS = 7;
/** The salt, a tag of the secret, and the day of the last full listing. */
const NAME = /^catalog-([0-9a-f]{32})-[0-9a-f]{16}-(\d+)$/;

interface Saved {
  images: StoredImage[];
  listedAt: number;
  /** A listing from this time on shows whether the newest commit is still there. */
  reachBack?: number;
}

/** A recovery key's master, or what gives a password's key under a salt. */
type Opener = Uint8Array | ((salt: string) => Promise<PasswordKey>);

const dayOf = (name: string) => Number(NAME.exec(name)?.[2]);

/** A store's listing on this machine's disk, sealed under the secret that opened a volume there. */
export class KeptListing {
  readonly #catalog: Catalog;
  readonly #platform: Platform;
  readonly #local: LocalState;
  readonly #opener: Opener;
  /** The day of the full listing that the recalled one builds on. */
  #recalledDay = 0;
  #savedAt = -Infinity;

  constructor(catalog: Catalog, platform: Platform, local: LocalState, opener: Opener) {
    this.#catalog = catalog;
    this.#platform = platform;
    this.#local = local;
    this.#opener = opener;
  }

  get #today(): number {
    return Math.floor(this.#platform.now() / DAY);
  }

  #isCurrent(name: string): boolean {
    return Math.abs(this.#today - dayOf(name)) < LIFE_DAYS;
  }

  async #fileFor(salt: string) {
    // An account's owner and its visitors may see different photos.
    const address = utf8(this.#catalog.store.address);
    const key =
      this.#opener instanceof Uint8Array
        ? new Keyring(this.#opener, salt).key('kept listing', address)
        : (await this.#opener(salt)).key('kept listing', address);
    return { key, prefix: `catalog-${salt}-${toHex(deriveKey(key, 'name').subarray(0, 8))}-` };
  }

  /** Fills the catalog from the disk and a short listing. False if this secret has no listing that can be used. */
  async recall(): Promise<boolean> {
    const names = ((await this.#local.names().catch(ignore)) ?? []).filter((name) => this.#isCurrent(name));
    for (const salt of [...new Set(names.map((name) => name.split('-')[1]))].slice(0, MOST_SALTS)) {
      const { key, prefix } = await this.#fileFor(salt);
      const name = names.find((name) => name.startsWith(prefix));
      const sealed = name && (await this.#local.get(name).catch(ignore));
      const plain = sealed && (await unseal(this.#platform, key, sealed));
      if (!name || !plain) continue;
      const { images, listedAt, reachBack }: Saved = JSON.parse(new TextDecoder().decode(plain));
      [this.#recalledDay, this.#savedAt] = [dayOf(name), listedAt];
      await this.#catalog.recall(images, listedAt, reachBack);
      return true;
    }
    return false;
  }

  /** Saves the listing now, and whenever it is worth it. It only spares calls, so a failure harms nothing. */
  async keepFor(keyring: Keyring): Promise<void> {
    const catalog = this.#catalog;
    catalog.keep = async (hasShrunk) => {
      // The next opening would have to list all that came since the last saving, and a little more.
      const hasAged =
        catalog.listedAt - this.#savedAt > catalog.lagMs &&
        catalog.all().some(({ image }) => image.time > this.#savedAt - 2 * catalog.lagMs);
      if (hasShrunk || hasAged) await this.#save(keyring).catch(ignore);
    };
    await catalog.keep(!catalog.isRecalled);
  }

  async #save(keyring: Keyring): Promise<void> {
    const catalog = this.#catalog;
    const images = catalog.listedImages();
    const { listedAt } = catalog;
    const day = catalog.isRecalled ? this.#recalledDay : this.#today;
    const commits = catalog.own(keyring).filter(({ kind }) => kind === 'commit');
    const commit = commits.sort((a, b) => compareDots(b.dot, a.dot)).at(0)?.image;
    const later = commit && images.filter(({ time }) => time >= commit.time);
    const saved: Saved = {
      images,
      listedAt,
      reachBack: later && later.length <= MOST_IMAGES_TO_REACH_BACK ? commit.time : undefined,
    };
    const isWanted = catalog.canBeKept && images.length >= FEWEST_IMAGES;
    const { key, prefix } = await this.#fileFor(keyring.salt);
    const kept = isWanted ? prefix + day : undefined;
    if (kept) await this.#local.set(kept, await seal(this.#platform, key, utf8(JSON.stringify(saved))));
    this.#savedAt = listedAt;
    for (const name of await this.#local.names()) {
      const isOutdated = NAME.test(name) && (name.startsWith(prefix) || !this.#isCurrent(name));
      if (isOutdated && name !== kept) await this.#local.delete(name);
    }
  }
}
