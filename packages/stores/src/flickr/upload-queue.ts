const SENDING_AT_ONCE = 2;
/** A commit does not queue behind data. */
const SMALL_BYTES = 4 * 1024 * 1024;

/**
 * Lets uploads take turns to send. Flickr answers seconds after the last byte, and uploads that share the bandwidth
 * evenly would all wait at the same time, and leave it idle.
 */
export class UploadQueue {
  #sending = 0;
  readonly #waiting: (() => void)[] = [];

  /** `upload` is given what to call once its last byte is out. */
  async inTurn<T>(bytes: number, upload: (sent: () => void) => Promise<T>): Promise<T> {
    if (bytes < SMALL_BYTES) return upload(() => {});
    if (this.#sending < SENDING_AT_ONCE) this.#sending++;
    else await new Promise<void>((resume) => this.#waiting.push(resume));
    let holdsTurn = true;
    const sent = () => {
      if (!holdsTurn) return;
      holdsTurn = false;
      const next = this.#waiting.shift();
      if (next) next();
      else this.#sending--;
    };
    return upload(sent).finally(sent);
  }
}
