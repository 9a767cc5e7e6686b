import { statOrFail } from '@ffs/client';
import { FfsError, type MediaItem, needsFormat2 } from '@ffs/core';
import type { Command } from 'commander';
import { atOption, type CommonOptions, storeCommand, volumePath } from '../frame/command.ts';
import { table } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { type Session, withVolume } from '../frame/session.ts';
import { formatCount } from '../frame/units.ts';

interface PhotosOptions extends CommonOptions {
  month?: string;
}

export function register(program: Command): void {
  storeCommand(program, 'photos', {
    summary: 'list pictures by the month in which they were taken',
    details:
      "It counts the pictures of each month, newest first. Times are those of the camera's clock. " +
      '"ffs thumbs" adds pictures that were stored before an upgrade.',
    examples: ['ffs photos vault', 'ffs photos vault /trips --month 2024-06'],
  })
    .argument('[path]', 'a folder in the volume', volumePath, '/')
    .option('--month <month>', 'list the pictures of one month, such as 2024-06')
    .addOption(atOption())
    .action((address: string, path: string, options: PhotosOptions) =>
      withVolume(address, options, { readOnly: true }, (session) => list(session, path, options)),
    );
}

async function list({ volume, files, out }: Session, path: string, { month }: PhotosOptions): Promise<void> {
  if (!files.mediaMonths || !files.mediaIn)
    throw new FfsError('ENOTSUP', 'The classic format cannot do this. Move the volume with "ffs import".');
  if (volume.formatVersion === 1) throw needsFormat2('Listing pictures by date');
  await statOrFail(files, path);
  if (month !== undefined) {
    const items = await files.mediaIn(path, month);
    const json = items.map((item) => ({ ...item, taken: new Date(item.taken) }));
    return out.report(json, table(items.map(toRow), [1]));
  }
  const months = await files.mediaMonths(path);
  out.report(
    months,
    table(
      months.map(({ month, count }) => [month, formatCount(count, 'picture')]),
      [1],
    ),
  );
  if (months.length === 0 && !out.json) out.note('No pictures are known here. "ffs thumbs" looks for more.');
}

function toRow({ path, taken, utcOffset = 0, width, height }: MediaItem): string[] {
  const time = new Date(taken + utcOffset * 60_000).toJSON()?.slice(0, -5).replace('T', ' ');
  return [time ?? 'unknown', width ? `${width}x${height}` : '', quote(path)];
}
