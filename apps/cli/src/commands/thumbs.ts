import { buffer } from 'node:stream/consumers';
import { lookAhead, mayHaveThumbnail, statOrFail, walk } from '@ffs/client';
import { makeThumbnail } from '@ffs/client/node';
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
    summary: "make the thumbnails that the web app's gallery lacks",
    details:
      '"ffs put" and the web app make their own. This is for pictures that came through a mount or an import.',
    examples: ['ffs thumbs vault', 'ffs thumbs vault /photos --all'],
  })
    .argument('[path]', 'a folder or picture in the volume', volumePath, '/')
    .option('--all', 'make existing thumbnails again too')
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
  const thumbnailOf = lookAhead(paths, async (path) => makeThumbnail(await buffer(volume.read(path))));
  let [made, unreadable] = [0, 0];
  out.progress(() => ({ label: 'Making thumbnails', done: made + unreadable, total: paths.length }));
  for (const path of paths) {
    if (signal.aborted) break;
    const thumbnail = await thumbnailOf(path)?.catch((error) => {
      if (!hasCode(error, 'damaged')) throw error;
      out.fail(error);
    });
    if (thumbnail) {
      await volume.setThumbnail(path, thumbnail);
      made++;
    } else unreadable++;
  }
  await commit(session, `thumbs ${top}`);
  const rest = unreadable > 0 ? ` ${formatCount(unreadable, 'file')} could not be read as a picture.` : '';
  out.summary({ made, unreadable }, [`Made ${formatCount(made, 'thumbnail')}.${rest}`]);
}

async function picturesIn(
  volume: Volume,
  top: string,
  { all }: ThumbsOptions,
  onError: (error: FfsError) => void,
): Promise<string[]> {
  const topStat = await statOrFail(volume, top);
  const entries = topStat.kind === 'directory' ? walk(volume, top, onError) : [{ path: top, stat: topStat }];
  const paths: string[] = [];
  for await (const { path, stat } of entries) {
    if (stat.kind === 'file' && (all || !stat.hasThumbnail) && mayHaveThumbnail(path, stat.size))
      paths.push(path);
  }
  return paths;
}
