/** What a paused player gets after a seek, unless it needs more to show the frame. Two replies. */
const PAUSED_SEEK_BYTES = 4 << 20;

/**
 * After a seek a player buffers some twenty seconds, even while paused, and the next seek throws them away.
 * This holds such requests back until playback starts. A player that plays or seeks never waits.
 */
export class Pacer {
  private media: HTMLMediaElement | undefined;
  private allowance = Infinity;
  private readonly held: (() => void)[] = [];

  /** The player's `ref`. */
  readonly watch = (media: HTMLMediaElement | null) => {
    if (!media) return;
    const listening = new AbortController();
    const reset = () => this.allow(media.paused ? PAUSED_SEEK_BYTES : Infinity);
    for (const type of ['seeking', 'play']) media.addEventListener(type, reset, { signal: listening.signal });
    this.media = media;
    return () => {
      listening.abort();
      this.allow(Infinity);
    };
  };

  /** Resolves when the player may have this many bytes more. */
  async admit(bytes: number): Promise<void> {
    if (this.allowance <= 0 && !this.media?.seeking) {
      await new Promise<void>((resolve) => this.held.push(resolve));
    }
    this.allowance -= bytes;
  }

  private allow(bytes: number): void {
    this.allowance = bytes;
    for (const release of this.held.splice(0)) release();
  }
}
