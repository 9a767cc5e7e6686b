import type { Conditions } from './conditions.ts';
import type { Tree } from './trees.ts';

/** Small enough to lie in its folder, one block, or more than an image. */
const SIZES = [16, 700, 700, 5000, 9000];

/** One write of a content. All times are true ones. */
export interface Write {
  size: number;
  /** When a `sync` or a commit said that it is safe. */
  acknowledgedAt?: number;
  /** When a commit said that the store has it. */
  storedAt?: number;
  /** Whether that commit kept a version that holds it. */
  isVersioned?: boolean;
  /** When a writer that could see the content first replaced or removed it. */
  removedAt?: number;
  /** By how much that writer's clock was off. */
  removerClockError?: number;
}

export interface Share {
  token: string;
  path: string;
  volumeId: string;
  recoveryKey: string;
  /** What a frozen one holds. */
  tree: Tree | undefined;
}

export interface RevokedSecret {
  what: string;
  secret: { password: string } | { shareToken: string };
  time: number;
  /** Whether it must fail even with every image that was ever stored. A mere change of password promises less. */
  isForGood: boolean;
}

/** What the users have been told, and what they have knowingly given up since. */
export class Ledger {
  readonly contents = new Map<number, { bytes: Buffer; madeAt: number }>();
  readonly writes: Write[] = [];
  readonly snapshots = new Map<string, Tree>();
  readonly shares = new Map<string, Share>();
  /** Shares that a device has set out to revoke, which it may do before their creation is acknowledged. */
  readonly endingShares = new Set<string>();
  readonly revoked: RevokedSecret[] = [];
  /** The contents that may become unreadable, provided that a check names them. */
  readonly endangered = new Set<number>();
  /** When the commits with these messages really ran, where the device or its store has a right clock. */
  readonly commitTimes = new Map<string, { from: number; to: number }>();
  readonly #conditions: Conditions;

  constructor(conditions: Conditions) {
    this.#conditions = conditions;
  }

  newContent(): Buffer {
    const { random, now } = this.#conditions;
    const bytes = Buffer.from(random.bytes(random.pick(SIZES) + this.contents.size));
    this.contents.set(bytes.length, { bytes, madeAt: now });
    return bytes;
  }

  wrote(size: number): Write {
    const write = { size };
    this.writes.push(write);
    return write;
  }

  removed(sizes: number[], { clockError }: { clockError: number }): void {
    for (const write of this.writes) {
      if (!sizes.includes(write.size)) continue;
      write.removedAt ??= this.#conditions.now;
      write.removerClockError ??= clockError;
    }
  }

  revoke(what: string, secret: RevokedSecret['secret'], isForGood: boolean): void {
    this.revoked.push({ what, secret, time: this.#conditions.now, isForGood });
  }
}
