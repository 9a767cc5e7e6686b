import type { Media } from '@ffs/core';
import {
  CustomSource,
  Input,
  type InputVideoTrack,
  Logging,
  LogLevel,
  MATROSKA,
  type MetadataTags,
  MP4,
  QTFF,
  WEBM,
} from 'mediabunny';
import { parseTime, possibleSize } from './exif.ts';

/** A damaged file may claim an index or a frame of any length. */
const LONGEST_READ = 64 * 1024 * 1024;
const ISO_END = /:\d\d(?:\.(\d+))?([+-]\d\d:?\d\d)?Z?$/;

// It would print warnings and stack traces about odd files, which name no file, among a command's output.
Logging.level = LogLevel.Silent;

/** An iPhone notes its own clock and zone. Other phones note only the time in UTC. */
function captureTimeIn({ raw, creationTime }: MetadataTags): Pick<Media, 'taken' | 'utcOffset'> | undefined {
  const noted = String(raw?.['com.apple.quicktime.creationdate'] ?? '');
  const [, fraction, offset] = ISO_END.exec(noted) ?? [];
  const taken = creationTime?.getTime() ?? 0;
  return parseTime(noted, fraction, offset) ?? (taken > 0 ? { taken, utcOffset: 0 } : undefined);
}

/** Reads only the file's index, and what `thumbnailOf` asks for. Nothing is found in what is no video. */
export async function readVideo(
  size: number,
  read: (position: number, length: number) => Promise<Uint8Array>,
  thumbnailOf: (track: InputVideoTrack) => Promise<Uint8Array | undefined>,
): Promise<{ media?: Media; thumbnail?: Uint8Array }> {
  let failure: unknown;
  const source = new CustomSource({
    getSize: () => size,
    async read(start, end) {
      if (end - start > LONGEST_READ) throw new RangeError('The video is damaged.');
      return read(start, end - start).catch((error) => {
        failure = error;
        throw error;
      });
    },
  });
  const input = new Input({ source, formats: [MP4, QTFF, WEBM, MATROSKA] });
  const describe = async () => {
    const track = await input.getPrimaryVideoTrack();
    if (!track) return {};
    const [width, height] = [await track.getDisplayWidth(), await track.getDisplayHeight()];
    const media = { ...possibleSize({ width, height }), ...captureTimeIn(await input.getMetadataTags()) };
    return { media, thumbnail: await thumbnailOf(track).catch(() => undefined) };
  };
  const facts = await describe().catch(() => ({}));
  input.dispose();
  if (failure) throw failure;
  return facts;
}
