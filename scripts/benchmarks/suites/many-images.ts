import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { imagesIn } from '../../../e2e/support/index.ts';
import { labelOfPath } from '../../../packages/core/src/index.ts';
import { figure } from '../harness/numbers.ts';
import { defineSuite } from '../harness/suite.ts';
import { GNU_TIME, newVolume, timedFfs } from '../rigs/commands.ts';

/** The version and the salt, which all labels of a store share. */
const SHARED_LENGTH = 34;

export const manyImages = defineSuite({
  name: 'many-images',
  title: 'Many images',
  needs: [GNU_TIME],
  sizes: { images: 100_000 },
  quick: { images: 5000 },
  method: ({ images }) =>
    `Opening a volume lists its whole store. This is \`ffs ls\` of an empty volume in a folder store, alone and among ${figure(images)} empty files that are named like another volume's images.`,
  targets: [],
  async run({ world, sizes, record, turns }) {
    const volumes = [];
    for (const [column, others] of Object.entries({ alone: 0, 'among the others': sizes.images })) {
      const store = world.folder();
      volumes.push({ column, store, machine: await newVolume(world, store) });
      const label = labelOfPath(imagesIn(store)[0].name);
      for (let index = 0; index < others; index++) {
        const rest = randomBytes((label.length - SHARED_LENGTH) / 2).toString('hex');
        writeFileSync(join(store, `${label.slice(0, SHARED_LENGTH)}${rest}.png`), '');
      }
    }
    for (const { column, store, machine } of turns(volumes)) {
      const { seconds, peakMib } = await timedFfs(machine, ['ls', store, '/']);
      record('Open and list, s', column, seconds);
      record('Peak memory, MiB', column, peakMib);
    }
  },
});
