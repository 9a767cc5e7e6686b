import {
  addFacts,
  hasVideoName,
  lookAhead,
  mayHaveThumbnail,
  missingFacts,
  statOrFail,
  storedPicture,
  walk,
} from '@ffs/client';
import { readPicture } from '@ffs/client/node';
import { type FfsError, hasCode, type Volume } from '@ffs/core';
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
    summary: 'add the thumbnails and capture times that pictures and videos lack',
    details:
      'New files get theirs as they are stored. This is for those that came by an import, before an upgrade, or without ffmpeg.',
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
  const factsOf = lookAhead(paths, async (path) => {
    const stat = await statOrFail(volume, path);
    return { stat, facts: await readPicture(storedPicture(volume, path, stat.size)) };
  });
  let [done, made, dated, unreadable] = [0, 0, 0, 0];
  let lacksFrames = false;
  out.progress(() => ({ label: 'Making thumbnails', done, total: paths.length }));
  for (const path of paths) {
    if (signal.aborted) break;
    const found = await factsOf(path)?.catch((error) => {
      if (!hasCode(error, 'damaged', 'ENOENT', 'ENOTDIR', 'EISDIR')) throw error;
      // Another device may have moved the file meanwhile. The others' thumbnails are still to be stored.
      out.fail(error);
    });
    const added = found && (await addFacts(volume, path, found.stat, found.facts, { replace: options.all }));
    if (added?.thumbnail) made++;
    if (added?.media) dated++;
    if (!found?.facts.thumbnail) {
      unreadable++;
      lacksFrames ||= hasVideoName(path) && found?.facts.media !== undefined;
    }
    done++;
  }
  await commit(session, `thumbs ${top}`);
  const videos = lacksFrames ? ' Thumbnails of videos need ffmpeg.' : '';
  const rest =
    unreadable > 0 ? ` ${formatCount(unreadable, 'file')} could not be read as a picture.${videos}` : '';
  const dates = dated > 0 ? ` Dated ${formatCount(dated, 'picture')}.` : '';
  out.summary({ made, dated, unreadable }, [`Made ${formatCount(made, 'thumbnail')}.${dates}${rest}`]);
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
    const { thumbnail, media } = missingFacts(volume, options.all ? {} : stat);
    if (stat.kind === 'file' && (thumbnail || media) && mayHaveThumbnail(path, stat.size)) paths.push(path);
  }
  return paths;
}
