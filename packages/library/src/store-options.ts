export interface StoreOptions {
  /** Make the store's folder if it does not exist. */
  create?: boolean;
  /** Where credentials are read from. `process.env` by default. */
  env?: Record<string, string | undefined>;
  /** An `http://` or `socks5h://` proxy. */
  proxy?: string;
  uploadBytesPerSecond?: number;
  /** Told why nothing is happening, such as a host's rate limit. */
  onWait?: (message: string) => void;
}
