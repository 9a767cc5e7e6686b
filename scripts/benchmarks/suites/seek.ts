import { createReadStream } from 'node:fs';
import { MIB } from '../../../e2e/support/index.ts';
import { ffmpeg } from '../../../e2e/web/support/sample.ts';
import { figure } from '../harness/numbers.ts';
import { defineSuite, type Lookup, under } from '../harness/suite.ts';
import { BROWSER, downloadsEnd, publishedVolume, visit } from '../rigs/browser.ts';

const MBIT = 8;
const PLACES = [0.7, 0.3, 0.52];
const SHOWN = 'Fetched when the frame shows, MiB';
const SETTLED = 'Fetched once buffering has stopped, MiB';

const columnOf = (place: number) => `to ${Math.round(place * 100)}%`;
const worst = (row: string) => (median: Lookup) =>
  Math.max(...PLACES.map((place) => median(row, columnOf(place))));

/** Every frame is new, since repeated ones would be deduplicated. */
function writeVideo(folder: string, mib: number): string {
  const encoding = '-c:v libx264 -preset ultrafast -g 20 -pix_fmt yuv420p'.split(' ');
  const rate = ['-b:v', `${MBIT}M`, '-maxrate', `${MBIT}M`, '-bufsize', `${MBIT}M`];
  const source = 'testsrc2=size=640x360:rate=10,noise=alls=40:allf=t';
  ffmpeg(source, ...encoding, ...rate, '-fs', String(mib * MIB), `${folder}/film.mp4`);
  return `${folder}/film.mp4`;
}

export const seek = defineSuite({
  name: 'seek',
  title: 'Browser: seeking in a video',
  needs: ['chromium', 'ffmpeg'],
  sizes: { mib: 1024 },
  quick: { mib: 128 },
  method: ({ mib }) =>
    `The preview of an H.264 video of ${figure(mib)} MiB at ${MBIT} Mbit/s is paused and moved to three places, with \`Range\` honoured. The targets take the worst place. Once it plays, the player buffers as far as it likes.`,
  targets: [
    under('Browser, a seek in a 1 GiB video, until the frame shows', 8, 'MiB', worst(SHOWN)),
    under('The same, with what the player then buffers', 8, 'MiB', worst(SETTLED)),
  ],
  async run({ world, sizes, record, turns }) {
    const video = writeVideo(world.folder(), sizes.mib);
    const { simulator, site, key } = await publishedVolume(world, { range: true }, (volume) =>
      volume.writeFile('/film.mp4', createReadStream(video, { highWaterMark: MIB })),
    );
    for (const _ of turns([BROWSER])) {
      await visit(async (drive) => {
        await drive.unlock(site, key);
        await drive.open('film.mp4');
        await drive.seek(0.001);
        await downloadsEnd(simulator);
        for (const place of PLACES) {
          simulator.resetStats();
          await drive.seek(place);
          record(SHOWN, columnOf(place), simulator.stats().bytesDown / MIB);
          await downloadsEnd(simulator);
          record(SETTLED, columnOf(place), simulator.stats().bytesDown / MIB);
        }
      });
    }
  },
});
