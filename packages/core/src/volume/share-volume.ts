import type { OpenOptions, Unlocked, UnlockOptions } from '../api/options.ts';
import type {
  Activity,
  CheckReport,
  FormatVersion,
  ImageInfo,
  LongTask,
  Status,
  Volume,
} from '../api/volume.ts';
import { Blocks } from '../blocks/blocks.ts';
import { BTrees } from '../blocks/btree.ts';
import { sumOf } from '../collections.ts';
import { formatOf } from '../commits/format.ts';
import { FfsError, refusal } from '../errors.ts';
import { readOnlyContext } from '../files/context.ts';
import { FileEditor } from '../files/file-editor.ts';
import { Workspace } from '../files/workspace.ts';
import type { Catalog } from '../images/catalog.ts';
import { fileBytesOf } from '../images/envelope.ts';
import { ImageFetcher } from '../images/image-fetcher.ts';
import { cacheShares } from '../segments/cache-shares.ts';
import { SegmentReader } from '../segments/segment-reader.ts';
import { Shelf } from '../segments/shelf.ts';
import { ShareFollower } from '../shares/share-follower.ts';
import { revokedShare, ShareSource, type ShareVersion } from '../shares/share-source.ts';
import { ShareToken } from '../shares/token.ts';
import { totalsOf } from '../tree/directory.ts';
import { LossFinder } from '../upkeep/loss-finder.ts';

const READ_ONLY = 'a share is read-only';

/** What a share link opens. */
class ShareVolume extends FileEditor implements Volume {
  readonly format = 'share';
  readonly readOnly = READ_ONLY;
  readonly behind = undefined;
  readonly history = undefined;
  readonly shares = undefined;
  readonly keys = undefined;
  readonly upkeep = undefined;
  readonly id: string;
  readonly #fetcher: ImageFetcher;
  readonly #source: ShareSource;
  readonly #follower: ShareFollower;
  #version: ShareVersion;

  constructor(
    id: string,
    fetcher: ImageFetcher,
    source: ShareSource,
    follower: ShareFollower,
    version: ShareVersion,
    options: OpenOptions,
  ) {
    const caches = cacheShares(fetcher.catalog.store, options.cacheBytes);
    const append = () => {
      throw refusal('EROFS', '/', READ_ONLY);
    };
    const shelf =
      options.blockCache && new Shelf(fetcher.platform, source.localKey('shelf'), options.blockCache);
    const blocks = new Blocks(
      new SegmentReader(fetcher, source, caches.images, shelf),
      { format: () => 1, compresses: () => false, append },
      caches.blocks,
    );
    const context = readOnlyContext(
      { trees: new BTrees(blocks, caches.nodes), readaheadBytes: caches.readahead },
      READ_ONLY,
    );
    super(new Workspace(context, { root: [version.top] }));
    this.id = id;
    this.#fetcher = fetcher;
    this.#source = source;
    this.#follower = follower;
    this.#version = version;
  }

  get formatVersion(): FormatVersion {
    return formatOf(this.#version);
  }

  get shared(): Volume['shared'] {
    const { name, follow } = this.#version;
    return { name, follow };
  }

  // A share has no changes to store and no work in the background.
  async commit(): Promise<void> {}
  async sync(): Promise<void> {}
  async close(): Promise<void> {}

  localKey(purpose: string): Uint8Array {
    return this.#source.localKey(purpose);
  }

  activity(): Activity {
    return { dirty: false, pendingBytes: 0, uploadedBytes: 0 };
  }

  async recover(): Promise<void> {
    throw refusal('EROFS', '/', READ_ONLY);
  }

  async refresh(): Promise<boolean> {
    const version = await this.#follower.next();
    if (!version) return false;
    this.#version = version;
    await this.workspace.locked(() => this.workspace.switchTo({ root: [version.top] }));
    return true;
  }

  images(): Promise<ImageInfo[]> {
    return this.#fetcher.catalog.withAllListed(async () => this.#listedImages());
  }

  #listedImages(): ImageInfo[] {
    const roles = new Map<unknown, ImageInfo['role']>(this.#source.images.map((image) => [image, 'share']));
    for (const entry of this.#version.map) {
      for (const { image } of this.#fetcher.uploadsOf(entry))
        roles.set(image, entry.stripe ? 'parity' : 'data');
    }
    return this.#fetcher.catalog.all().map(({ image }) => ({ ...image, role: roles.get(image) ?? 'other' }));
  }

  async status({ estimate = false } = {}): Promise<Status> {
    const { top, map, carried, time } = this.#version;
    const images = estimate ? this.#listedImages() : await this.images();
    const { files, directories } = totalsOf(top);
    return {
      files,
      directories,
      logicalBytes: top.size,
      storedBytes: carried.length + sumOf(map, ({ size, ids }) => fileBytesOf(size) * ids.length),
      images: images.filter(({ role }) => role !== 'other').length,
      storeImages: images.length,
      conflicts: await this.workspace.tree.conflicts(1000),
      time,
      warnings: [],
    };
  }

  async check(options: LongTask & { readData?: boolean } = {}): Promise<CheckReport> {
    const { trees } = this.workspace.context;
    const finder = new LossFinder(trees, options.signal, async (ref) => {
      return !options.readData && (!!this.#source.nearby(ref) || trees.blocks.reader.isStored(ref));
    });
    await finder.search({ root: [this.#version.top] });
    const { lostFiles, bytesRead } = finder;
    const { images } = await this.status();
    return {
      ok: lostFiles.length === 0,
      verified: options.readData ? 'data' : 'structure',
      images,
      bytesRead,
      badImages: [],
      lostFiles,
      problems: [],
      lostChanges: false,
      weaknesses: [],
    };
  }
}

export async function unlockShare(
  catalog: Catalog,
  secret: { shareToken: string; password?: string },
  options: UnlockOptions,
): Promise<Unlocked> {
  const { platform, onStep } = options;
  const token = ShareToken.parse(secret.shareToken);
  if (ShareSource.imagesIn(catalog, token).length === 0) await catalog.listAllFromNowOn();
  if (ShareSource.imagesIn(catalog, token).length === 0) {
    catalog.requireWhole('the share cannot be found');
    throw revokedShare();
  }
  if (token.hasPassword && !secret.password)
    throw new FfsError('no-volume', 'This share needs its password.', { reason: 'share-password' });
  if (token.hasPassword) onStep?.('deriving');
  const source = new ShareSource(platform, catalog, token, await token.contentKey(platform, secret.password));
  onStep?.('opening');
  // Proves the password.
  await source.newest();
  const fetcher = new ImageFetcher(platform, catalog, source);
  return {
    format: 'share',
    id: token.id,
    readNote: async () => undefined,
    async open(opening = {}) {
      const follower = new ShareFollower(catalog, token, source, options);
      return new ShareVolume(token.id, fetcher, source, follower, await follower.first(opening), opening);
    },
  };
}
