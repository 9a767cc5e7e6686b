import type { Media } from '@ffs/core';
import type { ExpandedTags } from 'exifreader';

export type Size = Pick<Media, 'width' | 'height'>;

const EXIF_TIME = /^(\d{4})\D(\d\d)\D(\d\d)\D(\d\d:\d\d:\d\d)/;
const EXIF_OFFSET = /^([+-])([01]\d):?([0-5]\d)/;
/** Orientations from this one on turn the picture by a quarter. */
const FIRST_SIDEWAYS = 5;

/** Takes the forms of both Exif and ISO 8601. */
export function parseTime(
  time = '',
  fraction = '',
  offset = '',
): Pick<Media, 'taken' | 'utcOffset'> | undefined {
  const [, year, month, day, clock] = EXIF_TIME.exec(time) ?? [];
  const local = Date.parse(`${year}-${month}-${day}T${clock}Z`);
  // A camera whose clock was never set writes zeros or blanks.
  if (!(Number(year) >= 1800) || new Date(local).getUTCDate() !== Number(day)) return undefined;
  const [, sign, hours, minutes] = EXIF_OFFSET.exec(offset) ?? [];
  const utcOffset = sign ? Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) + 0 : undefined;
  const milliseconds = Number((/^\d{1,3}/.exec(fraction)?.[0] ?? '').padEnd(3, '0'));
  return { taken: local + milliseconds - (utcOffset ?? 0) * 60_000, utcOffset };
}

function captureTimeIn({ exif = {} }: ExpandedTags) {
  const text = (name: string) => (exif as Record<string, { description?: string }>)[name]?.description;
  const timeOf = (event: string) =>
    parseTime(text(`DateTime${event}`), text(`SubSecTime${event}`), text(`OffsetTime${event}`));
  return timeOf('Original') ?? timeOf('Digitized');
}

/** A damaged file may claim any size, and a volume refuses a file that comes with an impossible one. */
export function possibleSize({ width = 0, height = 0 }: Size = {}): Size | undefined {
  return [width, height].every((side) => Number.isSafeInteger(side) && side > 0)
    ? { width, height }
    : undefined;
}

function sizeIn({ file, exif }: ExpandedTags): Size | undefined {
  const sides = [
    file?.['Image Width'] ?? exif?.PixelXDimension,
    file?.['Image Height'] ?? exif?.PixelYDimension,
  ];
  const [width, height] = sides.map((tag) => Number(tag?.value));
  const isSideways = Number(exif?.Orientation?.value) >= FIRST_SIDEWAYS;
  return possibleSize(isSideways ? { width: height, height: width } : { width, height });
}

async function tagsOf(picture: Uint8Array): Promise<ExpandedTags> {
  const { default: ExifReader } = await import('exifreader');
  try {
    const view = new DataView(picture.buffer, picture.byteOffset, picture.length);
    return ExifReader.loadView(view, { expanded: true, includeTags: { file: true, exif: true } });
  } catch {
    return {};
  }
}

/** A picture's capture time and size. `decoded` is the size that a decoder found. Undefined if it is no picture. */
export async function readMedia(picture: Uint8Array, decoded?: Size): Promise<Media | undefined> {
  const tags = await tagsOf(picture);
  const [size, time] = [possibleSize(decoded) ?? sizeIn(tags), captureTimeIn(tags)];
  return (size || time) && { ...size, ...time };
}

/** What took a picture and how, for people to read. Either is empty if the file does not say. */
export async function readCamera(picture: Uint8Array): Promise<{ camera: string; exposure: string }> {
  const { exif = {} } = await tagsOf(picture);
  const [make, model] = [exif.Make, exif.Model].map((tag) => tag?.description.trim() ?? '');
  const { FNumber, ExposureTime, FocalLength, ISOSpeedRatings } = exif;
  const exposure = [
    FNumber?.description,
    ExposureTime && `${ExposureTime.description} s`,
    FocalLength?.description,
    ISOSpeedRatings && `ISO ${ISOSpeedRatings.description}`,
  ];
  return {
    camera: model.startsWith(make) ? model : `${make} ${model}`.trim(),
    exposure: exposure.filter(Boolean).join(' · '),
  };
}
