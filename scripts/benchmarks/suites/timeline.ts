import { MIB } from '../../../e2e/support/index.ts';
import { MemoryStore, Random } from '../../../packages/core/test/support/index.ts';
import { volumeIn } from '../../../packages/core/test/support/volumes.ts';
import { figure } from '../harness/numbers.ts';
import { defineSuite, under } from '../harness/suite.ts';

const [FIRST, LAST] = [Date.UTC(2019, 0), Date.UTC(2025, 0)];
const MONTH = '2022-06';
const PHOTOS_PER_COMMIT = 500;
const PER_FOLDER: Record<string, number> = {
  'One folder': Infinity,
  'Folders of 1,100': 1100,
  'Folders of 25': 25,
};
const RANGES = { 'Fetched, MiB': true, 'Fetched with Range ignored, MiB': false };

export const timeline = defineSuite({
  name: 'timeline',
  title: "One month's pictures",
  needs: [],
  sizes: { photos: 50_000 },
  quick: { photos: 3000 },
  method: ({ photos }) =>
    `Everything that is fetched to open a volume in memory, count its months and list one. It has ${figure(photos)} photos, committed ${PHOTOS_PER_COMMIT} at a time. Each was taken at a random time in six years, so every folder has all months. 400 random bytes stand for each photo's chunks.`,
  targets: Object.keys(PER_FOLDER).map((layout) =>
    under(`A month of 50,000 photos: ${layout.toLowerCase()}`, 8, 'MiB', (median) =>
      Math.max(...Object.keys(RANGES).map((row) => median(row, layout))),
    ),
  ),
  async run({ sizes, record }) {
    for (const [layout, perFolder] of Object.entries(PER_FOLDER)) {
      const random = new Random(layout);
      const { volume, store, open } = await volumeIn(new MemoryStore());
      for (let index = 0; index < sizes.photos; index++) {
        const folder = `/${Math.floor(index / perFolder)}`;
        if (index % perFolder === 0) await volume.mkdir(folder);
        const media = { taken: FIRST + random.below(LAST - FIRST), width: 4032, height: 3024 };
        await volume.writeFile(`${folder}/IMG_${String(index).padStart(5, '0')}.jpg`, random.bytes(400), {
          media,
          thumbnail: random.bytes(16),
        });
        if ((index + 1) % PHOTOS_PER_COMMIT === 0) await volume.commit({ version: 'none' });
      }
      await volume.commit();
      for (const [row, honoursRanges] of Object.entries(RANGES)) {
        store.honoursRanges = honoursRanges;
        const { bytesDown, gets } = store.counts;
        const reader = await open();
        const count = (await reader.mediaMonths?.('/'))?.find(({ month }) => month === MONTH)?.count;
        if (!count || (await reader.mediaIn?.('/', MONTH))?.length !== count)
          throw new Error('The month is not whole.');
        record(row, layout, (store.counts.bytesDown - bytesDown) / MIB);
        if (honoursRanges) record('Requests', layout, store.counts.gets - gets);
      }
      record('Stored, MiB', layout, store.storedBytes / MIB);
    }
  },
});
