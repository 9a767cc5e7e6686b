import type { FormatVersion } from '../api/volume.ts';
import type { Dot } from '../dot.ts';
import { dotCodec } from '../dot.ts';
import { atMost, type Extensible, flag, hex, list, oneOf, record, tuple } from '../encoding/codec.ts';
import { LARGEST_PAYLOAD } from '../png/layout.ts';
import { IMAGE_KINDS, type ImageKind } from './keyring.ts';
import { ID_BYTES } from './label.ts';
import { MAX_PARITY } from './parity.ts';

export const SEGMENT_ID_BYTES = 12;
const STREAMS = ['data', 'metadata', 'thumbnails', 'timeline'] as const;
/** Blocks of different streams go into different images, unless there are few. */
export type Stream = (typeof STREAMS)[number];

export const isMetadata = (stream: Stream) => stream === 'metadata' || stream === 'timeline';

/** A range of a segment, and where it starts in an image's body. */
export interface Extent {
  segment: string;
  offset: number;
  length: number;
  at: number;
}

/** What it takes to fetch a body. Each id names a copy, under a mask of its own. */
export interface ImageAddress {
  ids: string[];
  size: number;
  masked: boolean;
}

/** An image in the segment map. */
export interface ImageEntry extends ImageAddress, Extensible {
  kind: ImageKind;
  dot: Dot;
  /** That of its label. 1 by default. */
  format?: FormatVersion;
  /** `metadata` if there is any in it, a timeline included. */
  stream: Stream;
  extents: Extent[];
  /** That of each extent, where `stream` does not tell. Format 1 has none. */
  streams?: Stream[];
  /** For parity: which row of the code this is, over which images. */
  stripe?: { row: number; members: ImageAddress[] };
  /** For a page of the map: the lowest and highest segment that its entries hold. */
  span?: { first: string; last: string };
}

export const segmentCodec = hex(SEGMENT_ID_BYTES);
export const offsetCodec = atMost(LARGEST_PAYLOAD, 'offset');
export const imageIdCodec = hex(ID_BYTES);
export const streamCodec = oneOf(STREAMS);
export const extentCodec = tuple<Extent>({
  segment: segmentCodec,
  offset: offsetCodec,
  length: offsetCodec,
  at: offsetCodec,
});

const ids = list(imageIdCodec);
const addressCodec = tuple<ImageAddress>({ ids, size: offsetCodec, masked: flag });

export const imageEntryCodec = record<ImageEntry>({
  ids: [1, ids],
  kind: [2, oneOf(IMAGE_KINDS)],
  dot: [3, dotCodec],
  size: [4, offsetCodec],
  masked: [5, flag],
  stream: [6, streamCodec],
  extents: [7, list(extentCodec)],
  stripe: [8, tuple({ row: atMost(MAX_PARITY - 1, 'row'), members: list(addressCodec) }), 'optional'],
  span: [9, tuple({ first: segmentCodec, last: segmentCodec }), 'optional'],
  format: [10, oneOf([1, 2]), 'optional'],
  streams: [11, list(streamCodec), 'optional'],
});

/** What an entry says of extents of these streams. */
export function streamFields(streams: Stream[]): Pick<ImageEntry, 'stream' | 'streams'> {
  const stream = streams.some(isMetadata)
    ? 'metadata'
    : (streams.find((each) => each === 'data') ?? streams[0]);
  return {
    stream: stream ?? 'data',
    streams: streams.every((each) => each === stream) ? undefined : streams,
  };
}

/** The id by which an image and its copies are known. */
export function idOf(image: ImageAddress): string {
  return image.ids[0];
}
