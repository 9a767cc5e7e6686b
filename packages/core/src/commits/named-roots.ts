import { refCodec } from '../blocks/ref.ts';
import { type Dot, dotCodec } from '../dot.ts';
import { bytes, byteText, type Extensible, flag, float, list, record, text } from '../encoding/codec.ts';
import { MINUTE } from '../time.ts';
import { deviceCodec, versionsCodec } from '../tree/entry.ts';
import type { Tree } from '../tree/working-tree.ts';

/** Versions and shares sort last, so that a commit reads and writes one end of the table. */
export const ROOT_PREFIXES = {
  snapshot: 's/',
  version: 'v/',
  share: 'x/',
  revoked: 'y/',
  removedPassword: 'y/password/',
} as const;

/** Is there from the start of a change of the pool's members to its end. */
export const POOL_CHANGE_KEY = 'p/change';

export interface ShareRecord extends Extensible {
  path: string;
  follow: boolean;
  token: Uint8Array;
  /** What seals the share's record: it follows from the token and the password, if any. */
  contentKey: Uint8Array;
}

/** A snapshot, a version or a share. A share that follows, or is revoked, has no tree of its own. */
export interface NamedRoot extends Tree, Extensible {
  dot: Dot;
  time: number;
  /** What its writer's clock showed, if an earlier date from another clock made `time` later than that. */
  date?: number;
  /** The date that the user gave a version. It takes no part in telling which clocks are wrong. */
  ownDate?: number;
  /** For a version that stood beside later ones: when a merge replaced it. */
  mergedAt?: number;
  device?: string;
  message: string;
  share?: ShareRecord;
}

export const namedRootsCodec = list(
  record<NamedRoot>({
    dot: [1, dotCodec],
    time: [2, float],
    message: [3, text],
    root: [4, versionsCodec],
    links: [5, refCodec, 'optional'],
    share: [
      6,
      record<ShareRecord>({
        path: [1, byteText],
        follow: [2, flag],
        token: [3, bytes],
        contentKey: [4, bytes],
      }),
      'optional',
    ],
    date: [7, float, 'optional'],
    device: [8, deviceCodec, 'optional'],
    ownDate: [9, float, 'optional'],
    mergedAt: [10, float, 'optional'],
  }),
);

/** A writer's versions of one minute share a key if `byMinute`, so that the last one stays. */
export function versionKey(time: number, writer: string, byMinute: boolean): string {
  const start = Math.floor(byMinute ? time - (time % MINUTE) : time);
  return `${ROOT_PREFIXES.version}${start.toString(16).padStart(12, '0')}${byMinute ? 'm' : ''}/${writer}`;
}

/** Its writer may replace such a version, so nobody can count on it to hold what they remove. */
export const isByMinute = (key: string) => key.includes('m/');
