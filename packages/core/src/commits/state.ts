import type { FormatVersion, Retention, Settings } from '../api/volume.ts';
import type { Root } from '../blocks/btree.ts';
import { runCodec, type StoredIndex } from '../blocks/dedup-index.ts';
import { pagedRunCodec } from '../blocks/paged-run.ts';
import { type Ref, refCodec } from '../blocks/ref.ts';
import { equalBytes } from '../bytes.ts';
import { clockCodec, type Dot, dotCodec } from '../dot.ts';
import {
  atMost,
  bytes,
  type Extensible,
  fixed,
  flag,
  float,
  hex,
  list,
  record,
  text,
  tuple,
  uint,
} from '../encoding/codec.ts';
import { FfsError, needsFormat2 } from '../errors.ts';
import type { ImageEntry } from '../images/image-entry.ts';
import { ID_BYTES, type LabelKeys } from '../images/label.ts';
import { MAX_DATA, MAX_PARITY } from '../images/parity.ts';
import { KEY_BYTES } from '../platform/parameters.ts';
import { mapCodec } from '../segments/segment-map.ts';
import { versionsCodec } from '../tree/entry.ts';
import type { Tree } from '../tree/working-tree.ts';
import { type Dating, datingCodec } from './dating.ts';
import { type Clocks, clocksCodec } from './seen.ts';

export const DEFAULT_SETTINGS: Settings = {
  redundancy: { data: 1, parity: 0 },
  compression: true,
  retention: { hours: 24, days: 30, months: 12 },
};

export interface StoredSettings extends Settings, Extensible {
  dot: Dot;
  /** The rules that format 2 adds to `retention`. Once set, it is never absent again. */
  furtherRetention?: { last: number; weeks: number; years: number };
  /** While this volume is being rekeyed: with the new password, it gives the new master key. */
  rekeyNonce?: Uint8Array;
  /** The master key of the volume that this one replaces, until that is deleted. */
  predecessor?: Uint8Array;
  retirement?: Retirement;
  /** The copies that a rekey has begun, the latest last. */
  rekeyAttempts?: LabelKeys[];
  /** The volumes that rekeys have replaced by this one. Devices may still hold journals of them. */
  formerVolumes?: FormerVolume[];
  /** The nonce of a rekey that was undone, so that no merge brings it back. */
  undoneNonce?: Uint8Array;
}

/** How far the deletion of a `predecessor` has come. */
export interface Retirement extends Extensible {
  /** Whose it is, since the first release passes the record on without knowing it. */
  master: Uint8Array;
  /** The rekey is finished, and has left the old volume in the store until at least this time. */
  keptUntil?: number;
  /** Every commit that counts has been copied, and the old volume may be half gone. */
  isDeleting?: boolean;
}

export interface FormerVolume {
  id: string;
  journalKey: Uint8Array;
}

/** What the last collection found unused. */
export interface Collection {
  dot: Dot;
  time: number;
  marks: Ref[];
}

/** The roots of a state that did not know of the last collection. The marks on what they reach do not hold. */
export interface Pin extends Tree, Extensible {
  roots?: Root;
}

/** Everything that a commit says about the volume. Never changed once it is made. */
export interface State extends Tree, StoredIndex, Extensible {
  /** Later than that of every state before it. For showing, use `dateOf`. */
  time: number;
  dating?: Dating;
  /** No dot in it has a higher clock. */
  clock: number;
  seen: Clocks;
  /** The table of named roots. */
  roots?: Root;
  settings: StoredSettings;
  map: ImageEntry[];
  collection?: Collection;
  pins: Pin[];
  /** The chunker's key from before a rekey, so that unchanged files still give the chunks that are stored. */
  chunkKey?: Uint8Array;
  /** What a program must know to read this state, and to write it. */
  readFeatures: string[];
  writeFeatures: string[];
  /** When the volume was upgraded, for as long as a format 1 program may still deliver a commit. */
  upgradedAt?: number;
  /** The last change that removed files because they could not be read. */
  acceptedLoss?: Dot;
}

const settingsCodec = record<StoredSettings>({
  dot: [1, dotCodec],
  redundancy: [
    2,
    tuple({ data: atMost(MAX_DATA, 'stripe width'), parity: atMost(MAX_PARITY, 'parity count') }),
  ],
  compression: [3, flag],
  retention: [4, tuple({ hours: uint, days: uint, months: uint })],
  rekeyNonce: [5, bytes, 'optional'],
  predecessor: [6, bytes, 'optional'],
  rekeyAttempts: [
    7,
    list(tuple<LabelKeys>({ owner: fixed(KEY_BYTES), nobody: fixed(KEY_BYTES) })),
    'optional',
  ],
  formerVolumes: [
    8,
    list(tuple<FormerVolume>({ id: hex(ID_BYTES), journalKey: fixed(KEY_BYTES) })),
    'optional',
  ],
  undoneNonce: [9, bytes, 'optional'],
  furtherRetention: [10, tuple({ last: uint, weeks: uint, years: uint }), 'optional'],
  retirement: [
    11,
    record<Retirement>({
      master: [1, fixed(KEY_BYTES)],
      keptUntil: [2, float, 'optional'],
      isDeleting: [3, flag, 'optional'],
    }),
    'optional',
  ],
});

export const pinCodec = record<Pin>({
  root: [1, versionsCodec],
  links: [2, refCodec, 'optional'],
  roots: [3, refCodec, 'optional'],
});

export const featuresCodec = list(text);

export const stateCodec = record<State>({
  time: [1, float],
  clock: [2, clockCodec],
  seen: [3, clocksCodec],
  root: [4, versionsCodec],
  links: [5, refCodec, 'optional'],
  roots: [6, refCodec, 'optional'],
  settings: [7, settingsCodec],
  map: [8, mapCodec],
  index: [9, list(runCodec)],
  collection: [10, tuple<Collection>({ dot: dotCodec, time: float, marks: list(refCodec) }), 'optional'],
  pins: [11, list(pinCodec)],
  readFeatures: [12, featuresCodec],
  writeFeatures: [13, featuresCodec],
  dating: [14, datingCodec, 'optional'],
  chunkKey: [16, fixed(KEY_BYTES), 'optional'],
  pagedIndex: [17, list(pagedRunCodec), 'optional'],
  upgradedAt: [15, float, 'optional'],
  acceptedLoss: [18, dotCodec, 'optional'],
});

export function retirementOf({ predecessor, retirement }: StoredSettings): Retirement | undefined {
  return predecessor && retirement && equalBytes(predecessor, retirement.master) ? retirement : undefined;
}

/** Whether the volume that a rekey replaces may still hold a change that this one lacks. */
export const awaitsLateCommits = (settings: StoredSettings) =>
  settings.predecessor !== undefined && !retirementOf(settings)?.isDeleting;

export const keptUntilOf = (settings: StoredSettings) => retirementOf(settings)?.keptUntil;

export function retentionOf({ retention, furtherRetention }: StoredSettings): Retention {
  const further = Object.entries(furtherRetention ?? {}).filter(([, count]) => count > 0);
  return { ...retention, ...Object.fromEntries(further) };
}

/** `settings` with the given ones in place of its own, if they are valid. */
export function changedSettings<T extends Omit<StoredSettings, 'dot'>>(
  settings: T,
  given: Partial<Settings>,
  format: FormatVersion,
): T {
  const { redundancy = settings.redundancy, retention = settings.retention } = given;
  const within = (value: number, least: number, most: number) =>
    Number.isInteger(value) && value >= least && value <= most;
  if (!within(redundancy.data, 1, MAX_DATA) || !within(redundancy.parity, 0, MAX_PARITY)) {
    throw new FfsError(
      'usage',
      `Redundancy is K+M, with K from 1 to ${MAX_DATA} and M from 0 to ${MAX_PARITY}.`,
    );
  }
  const before = settings.furtherRetention;
  const { hours, days, months } = retention;
  const { last = before?.last ?? 0, weeks = before?.weeks ?? 0, years = before?.years ?? 0 } = retention;
  if (![hours, days, months, last, weeks, years].every((count) => within(count, 0, 1e6))) {
    throw new FfsError('usage', 'The counts of retention are whole numbers from 0 to 1,000,000.');
  }
  const hasFurther = last + weeks + years > 0;
  if (hasFurther && format < 2) throw needsFormat2('Keeping versions by count, week or year');
  return {
    ...settings,
    redundancy: redundancy.parity > 0 ? redundancy : DEFAULT_SETTINGS.redundancy,
    retention: { hours, days, months },
    furtherRetention: hasFurther || before ? { last, weeks, years } : undefined,
    compression: given.compression ?? settings.compression,
  };
}
