/** What a paused player gets after a seek, unless it needs more to show the frame: one reply. */
const PAUSED_SEEK_BYTES = 2 << 20;
/** A request that was held for the last place is seldom wanted at the next. A seek that lasts this long may want it. */
const PATIENCE_MS = 300;

/**
 * After a seek a player buffers some twenty seconds, even while paused, and the next seek throws them away.
 * This holds such requests back until playback starts.
 */
export class Pacer {
  private media: HTMLMediaElement | undefined;
  private allowance = Infinity;
  private readonly held: (() => void)[] = [];

  /** The player's `ref`. */
  readonly watch = (media: HTMLMediaElement | null) => {
    if (!media) return;
    const listening = new AbortController();
    const { signal } = listening;
    const onSeeking = () => {
      if (!media.paused) return;
      this.allowance = PAUSED_SEEK_BYTES;
      setTimeout(() => media.seeking && this.release(), PATIENCE_MS);
    };
    media.addEventListener('seeking', onSeeking, { signal });
    media.addEventListener('play', () => this.lift(), { signal });
    this.media = media;
    return () => {
      listening.abort();
      this.lift();
    };
  };

  /** Resolves when the player may have this many bytes more. */
  async admit(bytes: number): Promise<void> {
    if (this.allowance > 0 || this.media?.seeking) this.allowance -= bytes;
    else await new Promise<void>((resolve) => this.held.push(resolve));
  }

  private lift(): void {
    this.allowance = Infinity;
    this.release();
  }

  /** The latest goes first, so that those for earlier places do not crowd it out. */
  private release(): void {
    for (const [turn, resolve] of this.held.splice(0).reverse().entries()) {
      setTimeout(resolve, turn * PATIENCE_MS);
    }
  }
}
