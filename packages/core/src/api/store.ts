/** One file of a store. It may be a stranger's, and two may carry the same label. */
export interface StoredImage {
  /**
   * The label given to `put`: a photo's title, or a file name less `.png`. For a file that was renamed, a
   * store that can do so cheaply gives the result of `readLabel`; otherwise the name as it is.
   */
  label: string;
  /** What `get` and `delete` take. Unique in the store, and usable by another process. */
  locator: string;
  /** The host's own name for it: a whole file name, or a photo id. Classic volumes refer to images by it. */
  name: string;
  /** Upload time by the store's clock, in milliseconds. */
  time: number;
  /** Bytes, where the listing tells. */
  size?: number;
  /** Pixels, where the listing tells. */
  width?: number;
  height?: number;
  /** In a pool: the member that holds it. */
  member?: string;
  /** Set on a photo that only its owner can see. */
  private?: true;
  /** Set where the host has moved it to an archive, from which it must be restored before it can be read. */
  archived?: true;
  /** Where a browser can show it, on hosts that have such an address. */
  url?: string;
  /** From `put`: when the host says that it will delete the image by itself. */
  expires?: number;
}

export interface ListPage {
  images: StoredImage[];
  /** The store's clock as the page was made, in milliseconds. */
  time: number;
  /** In a pool: members that did not answer, so that their images are absent from this listing. */
  absentMembers?: string[];
  /** Those of `absentMembers` that are folders with no images, as an unmounted disk leaves. */
  emptyMembers?: string[];
  /**
   * Set by a store that has honoured `indexOnly`, with one item for each member of a pool that has. It promises
   * that `prefix + pathOfLabel(label)` is the locator of any image that was put there.
   */
  unlisted?: { prefix: string; member?: string }[];
}

export interface ListOptions {
  /** Images uploaded before this time may be left out. */
  since?: number;
  /** All but the index images of format 2 may be left out, if each page then has `unlisted`. */
  indexOnly?: boolean;
  /**
   * Images as an earlier process had them listed, for a store that fetches by `url`. A read of the first byte,
   * which asks whether an image still exists, must not rely on them.
   */
  known?: StoredImage[];
  signal?: AbortSignal;
}

export interface PutOptions {
  /** Images that protect each other share a group. A pool keeps them on different members. */
  group?: string;
  /** In a pool: store it on this member or fail. */
  member?: string;
  /**
   * For classic volumes: the exact file name, replaced atomically if it exists. Only stores with
   * `traits.choosesNames` take it.
   */
  name?: string;
  signal?: AbortSignal;
}

/** Bytes from `start` up to but not including `end`. */
export interface ByteRange {
  start: number;
  end: number;
}

export interface Fetched {
  bytes: Uint8Array;
  /** True when `bytes` is the entire file: no range was asked for, or the host ignored it. */
  whole: boolean;
  /** True if nothing else holds `bytes`, so that the caller may overwrite them instead of making a copy. */
  disposable?: boolean;
}

/** Facts about a store that are known without asking it. */
export interface StoreTraits {
  writable: boolean;
  /** Whether people other than the owner may be able to fetch the images. */
  public: boolean;
  /** On this machine's disk: a write takes milliseconds, and is done with its buffer once it resolves. */
  local: boolean;
  /** Whether listings tell the host's time. Otherwise each device may be reading a clock of its own. */
  hasClock?: boolean;
  /** Whether all that it holds is lost when it is closed. */
  volatile?: boolean;
  /** Whether `PutOptions.name` works. */
  choosesNames: boolean;
  /** The payload size that data images aim at. */
  imageBytes: number;
  /** The largest file that the host takes. */
  maxImageBytes: number;
  /** How many uploads to run at once. */
  parallelUploads: number;
  /** The longest time before a listing shows an upload or a deletion; 0 if it does so at once. */
  listingLagMs: number;
  /** The shortest pause between a mount's commits, and between its polls, that the host's limits allow. */
  commitIntervalMs: number;
  pollIntervalMs: number;
  /** In a pool: the names of its members. */
  members?: string[];
  /** Set by FFS: the name of the pool of which this store holds only a part. Nothing is destroyed through it. */
  partOfPool?: string;
}

/** Room in a store. A missing field is unknown or unlimited. */
export interface StoreSpace {
  totalBytes?: number;
  freeBytes?: number;
  maxImages?: number;
}

/**
 * A place that keeps opaque files. Every failure is an `FfsError`: `unreachable` (with `retryable` or
 * `rateLimited` where another try may help), `restricted`, `full`, `image-missing`, `EROFS` or `cancelled`.
 */
export interface Store {
  /** Names this store for people and for local state. The same store always has the same; holds no secret. */
  readonly address: string;
  readonly traits: StoreTraits;
  /** Durable once it resolves, and never visible in part. One that failed may still have been stored. */
  put(label: string, png: Uint8Array, options?: PutOptions): Promise<StoredImage>;
  /** A range that passes the end gives the bytes that exist. Throws `image-missing` if the image is gone. */
  get(locator: string, range?: ByteRange, signal?: AbortSignal): Promise<Fetched>;
  /** At least one page, newest first where the host allows. Pages may lag, shift and repeat an image. */
  list(options?: ListOptions): AsyncIterable<ListPage>;
  /** Deleting what is already gone succeeds. */
  delete(locator: string): Promise<void>;
  space(): Promise<StoreSpace>;
  /** Proves that a reader who is signed out finds `image` listed, and gets `png`. Only hosts that alter or hide images have it. */
  prove?(image: StoredImage, png: Uint8Array, signal?: AbortSignal): Promise<void>;
  /** Says why, in sentences, if the host lets this user keep no index images. A new volume then gets format 1. */
  whyOnlyFormat1?(signal?: AbortSignal): Promise<string | undefined>;
  /** In a pool: about how many milliseconds one more read of this image would take. The quickest copy is read. */
  readDelay?(locator: string): number;
  /** Ends child processes and connections. */
  close?(): Promise<void>;
}
