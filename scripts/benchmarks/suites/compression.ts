import { MIB, storedBytes, writeSeededFile } from '../../../e2e/support/index.ts';
import { figure } from '../harness/numbers.ts';
import { defineSuite } from '../harness/suite.ts';
import { execute, GNU_TIME, newVolume, remove, timedFfs, verifyCopy } from '../rigs/commands.ts';
import { copyHeaders } from '../rigs/data.ts';

export const compression = defineSuite({
  name: 'compression',
  title: 'Compression',
  needs: [GNU_TIME],
  sizes: { headers: 5000, mib: 512 },
  quick: { headers: 500, mib: 64 },
  method: ({ headers, mib }) =>
    `\`put\` and \`get\` on a folder store with compression on and off, for the first ${figure(headers)} files of \`/usr/include\` and for ${figure(mib)} MiB of random bytes. Deduplication is on throughout.`,
  targets: [],
  async run({ world, sizes, record, turns }) {
    const inputs = { headers: copyHeaders(world.folder(), sizes.headers), random: world.folder() };
    writeSeededFile(`${inputs.random}/file`, 'large', sizes.mib * MIB);
    const [store, copy] = [world.box.path('store'), world.box.path('copy')];
    const cases = Object.entries(inputs).flatMap((input) =>
      ['on', 'off'].map((setting) => [...input, setting]),
    );
    for (const [name, input, setting] of turns(cases)) {
      const column = `${name}, ${setting}`;
      const machine = await newVolume(world, store);
      await machine.ok(['config', store, '--compression', setting]);
      const lengths = await execute(['find', '.', '-type', 'f', '-printf', '%s\n'], input);
      const bytes = lengths.split('\n').reduce((sum, length) => sum + Number(length), 0);
      record('Input, MiB', column, bytes / MIB);
      for (const [command, ...paths] of [
        ['put', input, '/data'],
        ['get', '/data', copy],
      ]) {
        const { seconds, cpuSeconds } = await timedFfs(machine, [command, store, ...paths]);
        record(`${command}, s`, column, seconds);
        record(`${command}, CPU s`, column, cpuSeconds);
      }
      record('Stored, % of the input', column, (100 * storedBytes(store)) / bytes);
      await verifyCopy(input, copy);
      await remove(store, copy);
    }
  },
});
