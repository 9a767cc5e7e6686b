import { buffer } from 'node:stream/consumers';
import { lookAhead, mayHaveThumbnail, statOrFail, walk } from '@ffs/client';
import { readPicture } from '@ffs/client/node';
import { type FfsError, hasCode, type Stat, type Volume } from '@ffs/core';
import type { Command } from 'commander';
import { type CommonOptions, storeCommand, volumePath } from '../frame/command.ts';
import { interruptSignal } from '../frame/exit.ts';
import { commit, featureOf, type Session, withVolume } from '../frame/session.ts';
import { formatCount } from '../frame/units.ts';

interface ThumbsOptions extends CommonOptions {
  all?: boolean;
}

export function register(program: Command): void {
  storeCommand(program, 'thumbs', {
    summary: 'add the thumbnails and capture times that pictures lack',
    details:
      '"ffs put" and the web app make their own. This is for pictures that came through a mount or an import, or before an upgrade.',
    examples: ['ffs thumbs vault', 'ffs thumbs vault /photos --all'],
  })
    .argument('[path]', 'a folder or picture in the volume', volumePath, '/')
    .option('--all', 'read every picture again')
    .action((address: string, path: string, options: ThumbsOptions) =>
      withVolume(address, options, {}, (session) => addThumbnails(session, path, options)),
    );
}

async function addThumbnails(session: Session, top: string, options: ThumbsOptions): Promise<void> {
  const { volume, out } = session;
  featureOf(volume, 'upkeep');
  const signal = interruptSignal();
  out.progress('Looking for pictures');
  const paths = await picturesIn(volume, top, options, (error) => out.fail(error));
  const factsOf = lookAhead(paths, async (path) => readPicture(await buffer(volume.read(path))));
  let [done, made, dated, unreadable] = [0, 0, 0, 0];
  out.progress(() => ({ label: 'Making thumbnails', done, total: paths.length }));
  for (const path of paths) {
    if (signal.aborted) break;
    const facts = await factsOf(path)?.catch((error) => {
      if (!hasCode(error, 'damaged')) throw error;
      out.fail(error);
    });
    const lacks = lacksOf(volume, await statOrFail(volume, path), options);
    if (facts?.thumbnail && lacks.thumbnail) {
      await volume.setThumbnail(path, facts.thumbnail);
      made++;
    }
    if (facts?.media && lacks.media) {
      await volume.setMedia?.(path, facts.media);
      dated++;
    }
    if (!facts?.thumbnail) unreadable++;
    done++;
  }
  await commit(session, `thumbs ${top}`);
  const rest = unreadable > 0 ? ` ${formatCount(unreadable, 'file')} could not be read as a picture.` : '';
  const dates = dated > 0 ? ` Dated ${formatCount(dated, 'picture')}.` : '';
  out.summary({ made, dated, unreadable }, [`Made ${formatCount(made, 'thumbnail')}.${dates}${rest}`]);
}

function lacksOf({ formatVersion }: Volume, { hasThumbnail, media }: Stat, { all }: ThumbsOptions) {
  return { thumbnail: all || !hasThumbnail, media: formatVersion !== 1 && (all || !media) };
}

async function picturesIn(
  volume: Volume,
  top: string,
  options: ThumbsOptions,
  onError: (error: FfsError) => void,
): Promise<string[]> {
  const topStat = await statOrFail(volume, top);
  const entries = topStat.kind === 'directory' ? walk(volume, top, onError) : [{ path: top, stat: topStat }];
  const paths: string[] = [];
  for await (const { path, stat } of entries) {
    const { thumbnail, media } = lacksOf(volume, stat, options);
    if (stat.kind === 'file' && (thumbnail || media) && mayHaveThumbnail(path, stat.size)) paths.push(path);
  }
  return paths;
}
