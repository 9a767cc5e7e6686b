import type { Platform } from '../api/platform.ts';
import { EMPTY, MIB, viewOf } from '../bytes.ts';
import { seal, unseal } from '../crypto/sealing.ts';
import { type Dot, dotCodec } from '../dot.ts';
import { bytes, decode, type Extensible, encode, list, record, tuple } from '../encoding/codec.ts';
import { damage, FfsError } from '../errors.ts';
import {
  type Extent,
  extentCodec,
  type ImageEntry,
  imageIdCodec,
  offsetCodec,
  type Stream,
  segmentCodec,
  streamCodec,
} from '../images/image-entry.ts';
import { FENCE_DOT, type Keyring } from '../images/keyring.ts';
import type { Parcel } from '../segments/parcel.ts';
import { featuresOf, formatOf, requireKnownFeatures } from './format.ts';
import { featuresCodec, type State, stateCodec } from './state.ts';

const LENGTH_BYTES = 4;
const LONGEST_RECORD = 64 * MIB;

/** A copy of a sealed block that is needed on every opening. */
export interface HotBlock {
  segment: string;
  offset: number;
  sealed: Uint8Array;
}

interface CommitRecord extends Extensible {
  /** They stand apart from the state, so that they can be read whatever becomes of its layout. */
  readFeatures: string[];
  ids: string[];
  /** Counted from the end of the record. */
  extents: Extent[];
  hot: HotBlock[];
  state: Uint8Array;
  streams?: Stream[];
}

export interface Commit {
  dot: Dot;
  /** Its map includes `entry`. */
  state: State;
  entry: ImageEntry;
  hot: HotBlock[];
}

const recordCodec = record<CommitRecord>({
  readFeatures: [1, featuresCodec],
  ids: [2, list(imageIdCodec)],
  extents: [3, list(extentCodec)],
  hot: [4, list(tuple<HotBlock>({ segment: segmentCodec, offset: offsetCodec, sealed: bytes }))],
  state: [5, bytes],
  streams: [6, list(streamCodec), 'optional'],
});

const recordKey = (keyring: Keyring, dot: Dot) => keyring.key('commit', encode(dotCodec, dot));

/** A commit cannot list its own image, whose size depends on the list, so both sides work that entry out. */
function completed(dot: Dot, state: State, content: CommitRecord, recordEnd: number): Commit {
  const { ids, extents, hot, streams } = content;
  const shifted = extents.map((extent) => ({ ...extent, at: extent.at + recordEnd }));
  const size = shifted.reduce((end, extent) => Math.max(end, extent.at + extent.length), recordEnd);
  const entry: ImageEntry = {
    ids,
    kind: 'commit',
    dot,
    ...(formatOf(state) === 2 && { format: 2 }),
    size,
    masked: true,
    stream: 'metadata',
    extents: shifted,
    ...(streams && { streams }),
  };
  return { dot, state: { ...state, map: [...state.map, entry] }, entry, hot };
}

/** Puts the length of a sealed record before it, as commits and shares start. */
export function framed(sealed: Uint8Array): Uint8Array[] {
  const length = new Uint8Array(LENGTH_BYTES);
  viewOf(length).setUint32(0, sealed.length);
  return [length, sealed];
}

export async function openFramed(platform: Platform, key: Uint8Array, body: Uint8Array) {
  const length = body.length >= LENGTH_BYTES ? viewOf(body).getUint32(0) : Infinity;
  const end = LENGTH_BYTES + length;
  const plain =
    length <= LONGEST_RECORD ? await unseal(platform, key, body.subarray(LENGTH_BYTES, end)) : undefined;
  return plain && { plain, end };
}

export async function buildCommit(
  platform: Platform,
  keyring: Keyring,
  parts: { dot: Dot; ids: string[]; state: State; hot: HotBlock[]; parcel: Parcel },
): Promise<{ commit: Commit; body: Uint8Array[] }> {
  const { dot, ids, state, hot, parcel } = parts;
  const { readFeatures } = state;
  const streams = formatOf(state) === 2 ? parcel.streams : undefined;
  const content = {
    readFeatures,
    ids,
    extents: parcel.extents,
    streams,
    hot,
    state: encode(stateCodec, state),
  };
  const sealed = await seal(platform, recordKey(keyring, dot), encode(recordCodec, content));
  if (sealed.length > LONGEST_RECORD)
    throw new FfsError('full', 'The volume has reached the size limit of its format.');
  const commit = completed(dot, state, content, LENGTH_BYTES + sealed.length);
  return { commit, body: [...framed(sealed), ...parcel.pieces] };
}

/** A commit that holds nothing but the demand for format 2. */
export async function fenceBody(platform: Platform, keyring: Keyring): Promise<Uint8Array[]> {
  const content = { readFeatures: featuresOf(2), ids: [], extents: [], hot: [], state: EMPTY };
  return framed(await seal(platform, recordKey(keyring, FENCE_DOT), encode(recordCodec, content)));
}

/** The record is sealed by itself, so it opens even if the blocks after it are damaged. */
export async function openCommit(
  platform: Platform,
  keyring: Keyring,
  dot: Dot,
  body: Uint8Array,
): Promise<Commit> {
  const opened = await openFramed(platform, recordKey(keyring, dot), body);
  if (!opened) throw damage('A commit is corrupt.');
  const content = decode(recordCodec, opened.plain);
  requireKnownFeatures(content, 'This volume');
  const state = decode(stateCodec, content.state);
  requireKnownFeatures(state, 'This volume');
  return completed(dot, state, content, opened.end);
}
