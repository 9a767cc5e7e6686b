import { FfsError, hasCode, type PutOptions, type StoredImage, throwIfCancelled } from '@ffs/core';
import { gather } from './gather.ts';
import type { Member } from './member.ts';
import { bestMember, couldOvertake, Groups } from './placement.ts';
import { RESERVE_BYTES } from './room.ts';

const CHECK_EVERY_MS = 100;
/** An upload is given this long before a faster member may race it. */
const HEAD_START_MS = 500;

interface Upload {
  label: string;
  png: Uint8Array;
  signal: AbortSignal | undefined;
}

/** Chooses a member for each image, and another when that one fails, fills or lags. */
export class Uploader {
  readonly #groups = new Groups();

  constructor(
    private readonly address: string,
    private readonly members: Member[],
  ) {}

  async put(
    label: string,
    png: Uint8Array,
    { group, member: chosen, signal: shared }: PutOptions,
  ): Promise<StoredImage> {
    // All uploads share one signal, and Node warns when that has more than ten listeners.
    const signal = shared && AbortSignal.any([shared]);
    const upload = { label, png, signal };
    if (chosen !== undefined) return this.#putOn(await this.#named(chosen, png.length), upload, group);
    await gather(this.members, (member) => member.checkSpace(), signal);
    for (const member of this.members) member.warnIfUnplugged();
    const failures = new Map<Member, unknown>();
    for (;;) {
      const withRoom = this.#withRoom(png.length).filter((member) => !failures.has(member));
      // A member that refused a moment ago is the last resort.
      const accepting = withRoom.some(acceptsUploads) ? withRoom.filter(acceptsUploads) : withRoom;
      if (accepting.length === 0) throw this.#noMemberError(failures);
      const candidates = group === undefined ? accepting : this.#groups.leastUsed(group, accepting);
      const member = bestMember(candidates, png.length, this.members);
      try {
        // A race can leave a second copy, and then two images of one parity group might share a member.
        return await (group === undefined ? this.#race(member, upload) : this.#putOn(member, upload, group));
      } catch (error) {
        throwIfCancelled(signal);
        failures.set(member, error);
      }
    }
  }

  async #named(address: string, bytes: number): Promise<Member> {
    const member = this.members.find((candidate) => candidate.address === address);
    if (!member) throw new FfsError('usage', `${address} is not a member of ${this.address}.`);

    await member.checkSpace();
    if (bytes <= RESERVE_BYTES || member.room.fits(bytes)) return member;
    throw new FfsError('full', `${address} is full.`, { next: 'grow-pool' });
  }

  #withRoom(bytes: number): Member[] {
    const present = this.members.filter(({ looksUnplugged }) => !looksUnplugged);
    return present.filter(
      ({ store, outage, room }) =>
        store?.traits.writable && bytes <= store.traits.maxImageBytes && !outage.current && room.fits(bytes),
    );
  }

  async #putOn(
    member: Member,
    { label, png, signal }: Upload,
    group: string | undefined,
  ): Promise<StoredImage> {
    const takeBack = group === undefined ? undefined : this.#groups.place(group, member);
    try {
      return await member.put(label, png, signal);
    } catch (error) {
      takeBack?.();
      throw error;
    }
  }

  /** Uploads to `first` and, if that turns out slow, to a faster member too. The loser is cancelled. */
  async #race(first: Member, { label, png, signal }: Upload): Promise<StoredImage> {
    throwIfCancelled(signal);
    const race = new AbortController();
    const end = () => race.abort();
    signal?.addEventListener('abort', end);
    const started = performance.now();
    const attempts = [first.put(label, png, race.signal)];
    let timer: ReturnType<typeof setInterval> | undefined;
    try {
      return await new Promise<StoredImage>((resolve, reject) => {
        attempts[0].then(resolve, (error) => Promise.any(attempts).then(resolve, () => reject(error)));
        timer = setInterval(() => {
          const rescuer = this.#rescuer(first, png.length, performance.now() - started);
          if (!rescuer) return;
          clearInterval(timer);
          attempts.push(rescuer.put(label, png, race.signal));
          attempts[1].then(resolve, () => {});
        }, CHECK_EVERY_MS);
      });
    } finally {
      clearInterval(timer);
      signal?.removeEventListener('abort', end);
      end();
    }
  }

  #rescuer(slow: Member, bytes: number, elapsedMs: number): Member | undefined {
    if (elapsedMs < HEAD_START_MS) return undefined;
    const faster = this.#withRoom(bytes).filter(
      (member) => acceptsUploads(member) && couldOvertake(member, slow, bytes, elapsedMs),
    );
    return faster.length > 0 ? bestMember(faster, bytes, this.members) : undefined;
  }

  #noMemberError(failures: Map<Member, unknown>): unknown {
    const errors = this.members.map((member) => failures.get(member) ?? member.outage.current);
    const other = errors.find((error) => error && !hasCode(error, 'full'));
    if (other) return other;
    if (!this.members.some(({ store }) => store?.traits.writable)) {
      return new FfsError('EROFS', `Every member of ${this.address} can only be read.`);
    }
    if (this.members.every(({ looksUnplugged }) => looksUnplugged)) {
      return new FfsError(
        'unreachable',
        `No member of ${this.address} has images any more, so it takes no new ones. Mount their disks, or if the pool has changed, open it again.`,
      );
    }
    return new FfsError('full', `Every member of ${this.address} is full.`, { next: 'grow-pool' });
  }
}

function acceptsUploads(member: Member): boolean {
  return !member.refusal.current;
}
