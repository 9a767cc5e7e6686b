import { MIB, writeSeededFile } from '../../../e2e/support/index.ts';
import { figure } from '../harness/numbers.ts';
import { atLeast, cell, defineSuite, under } from '../harness/suite.ts';
import { GNU_TIME, newVolume, remove, settleDisk, timedFfs, verifyCopy } from '../rigs/commands.ts';

const [SPEED, MEMORY] = ['Speed, MiB/s', 'Peak memory, MiB'];

export const putGet = defineSuite({
  name: 'put-get',
  title: 'Put and get',
  needs: [GNU_TIME],
  sizes: { mib: 2048 },
  quick: { mib: 256 },
  method: ({ mib }) =>
    `\`ffs put\` of one file of ${figure(mib)} MiB into a folder store, and \`ffs get\` of it.`,
  targets: ['put', 'get'].flatMap((command) => [
    atLeast(`\`${command}\` on a folder`, 200, 'MiB/s', cell(SPEED, command)),
    under(`\`${command}\`, memory`, 512, 'MiB', cell(MEMORY, command)),
  ]),
  async run({ world, sizes, record, turns }) {
    const [original, copy, store] = ['original', 'copy', 'store'].map((name) => world.box.path(name));
    writeSeededFile(original, 'large', sizes.mib * MIB);
    for (const _ of turns([store])) {
      const machine = await newVolume(world, store);
      for (const [command, ...paths] of [
        ['put', original, '/file'],
        ['get', '/file', copy],
      ]) {
        await settleDisk(store);
        const { seconds, peakMib, cpuSeconds } = await timedFfs(machine, [command, store, ...paths]);
        record(SPEED, command, sizes.mib / seconds);
        record(MEMORY, command, peakMib);
        record('CPU time, s', command, cpuSeconds);
      }
      await verifyCopy(original, copy);
      await remove(store, copy);
    }
  },
});
