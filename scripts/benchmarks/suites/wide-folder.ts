import { writeFile } from 'node:fs/promises';
import { KIB } from '../../../e2e/support/index.ts';
import { editVolume } from '../../../e2e/web/support/world.ts';
import { figure } from '../harness/numbers.ts';
import { cell, defineSuite, under } from '../harness/suite.ts';
import { noise } from '../rigs/data.ts';
import { FLICKR, flickrVolume, traffic } from '../rigs/flickr.ts';
import { MOUNT_PROGRAMS, mountFfs } from '../rigs/mounts.ts';

const SENT = 'Published, KiB';

export const wideFolder = defineSuite({
  name: 'wide-folder',
  title: 'Mount: one more file in a wide folder',
  needs: MOUNT_PROGRAMS,
  sizes: { entries: 100_000 },
  quick: { entries: 10_000 },
  method: ({ entries }) =>
    `A folder on the simulator holds ${figure(entries)} files of 100 bytes. Each run mounts it, creates one more at a random place in the order, and unmounts.`,
  targets: [under('One more create among 100,000 entries', 256, 'KiB', cell(SENT, 'FFS'))],
  async run({ world, sizes, record, turns }) {
    const { simulator, machine } = await flickrVolume(world);
    const next = noise();
    await editVolume(machine, FLICKR, async (volume) => {
      await volume.mkdir('/wide');
      for (let index = 0; index < sizes.entries; index++)
        await volume.writeFile(`/wide/file-${index}`, next(100));
    });
    for (const column of turns(['FFS'])) {
      const { path, unmount } = await mountFfs(world, machine, FLICKR);
      const { bytesUp, uploads } = await traffic(simulator, async () => {
        await writeFile(`${path}/wide/file-${Math.random() * sizes.entries}`, next(100));
        await unmount();
      });
      record(SENT, column, bytesUp / KIB);
      record('Uploads', column, uploads);
    }
  },
});
