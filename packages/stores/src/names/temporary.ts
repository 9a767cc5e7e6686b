/** A writer that is still alive touches its file far more often than this. */
const STALE_AFTER_MS = 24 * 3_600_000;

/** A name for a file until all of it has been written. */
export function temporaryName(): string {
  return `.ffs-${crypto.randomUUID().replaceAll('-', '').slice(-16)}.tmp`;
}

/** Chromium writes to a file of its own beside the one that it is asked for. */
function isTemporary(path: string): boolean {
  return /(^|\/)\.ffs-[0-9a-f]{16}\.tmp(\.crswap)?$/.test(path);
}

/** The temporary files of writers that died. Listings come across them, and the next change removes them. */
export class Leftovers {
  readonly #paths = new Set<string>();

  constructor(private readonly remove: (path: string) => Promise<void>) {}

  /** Gives the files that are not temporary. */
  sift<File extends { name: string; time: number }>(files: File[]): File[] {
    for (const { name, time } of files)
      if (isTemporary(name) && Date.now() - time > STALE_AFTER_MS) this.#paths.add(name);
    return files.filter(({ name }) => !isTemporary(name));
  }

  async sweep(): Promise<void> {
    for (const path of this.#paths) if (this.#paths.delete(path)) await this.remove(path).catch(() => {});
  }
}
