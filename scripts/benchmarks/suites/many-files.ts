import { KIB } from '../../../e2e/support/index.ts';
import { editVolume } from '../../../e2e/web/support/world.ts';
import { startS3 } from '../../../packages/stores/test/support/hosts.ts';
import { figure } from '../harness/numbers.ts';
import { atMost, cell, defineSuite, ratio, under } from '../harness/suite.ts';
import { GNU_TIME, newVolume, timedFfs } from '../rigs/commands.ts';
import { FILES_PER_FOLDER, fillVolume } from '../rigs/data.ts';

const FEW = 10_000;
const [SMALL, LARGE] = ['small volume', 'large volume'];
const [TIME, MEMORY] = ['Open and list, s', 'Peak memory, MiB'];

export const manyFiles = defineSuite({
  name: 'many-files',
  title: 'A million files',
  needs: ['weed', GNU_TIME],
  sizes: { files: 1_000_000 },
  quick: { files: 50_000 },
  method: ({ files }) =>
    `\`ffs ls\` of one folder of ${figure(FILES_PER_FOLDER)} entries, from a machine with no local state, on S3 without throttling. The small volume has ${figure(FEW)} files of 1 KiB and the large one ${figure(files)}.`,
  targets: [
    atMost('Opening and listing, 1,000,000 files against 10,000', 2, '×', ratio(TIME, LARGE, SMALL)),
    under('Opening and listing 1,000,000 files, memory', 512, 'MiB', cell(MEMORY, LARGE)),
  ],
  async run({ world, sizes, record, turns }) {
    const s3 = world.own(await startS3());
    const volumes = [];
    for (const [column, files] of Object.entries({ [SMALL]: FEW, [LARGE]: sizes.files })) {
      const store = s3.newStore();
      const machine = await newVolume(world, store, s3.env);
      await editVolume(machine, store, (volume) => fillVolume(volume, files, KIB));
      volumes.push({ column, store, key: machine.env.FFS_PASSWORD });
    }
    for (const { column, store, key } of turns(volumes)) {
      const machine = world.box.machine({ ...s3.env, FFS_PASSWORD: key });
      const { seconds, peakMib, stdout } = await timedFfs(machine, ['ls', store, '/folder-5']);
      if (stdout.match(/file-/g)?.length !== FILES_PER_FOLDER) throw new Error(`Wrong listing:\n${stdout}`);
      record(TIME, column, seconds);
      record(MEMORY, column, peakMib);
    }
  },
});
