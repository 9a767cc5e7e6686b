import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { MIB, writeSeededFile } from '../../../e2e/support/index.ts';
import { figure, secondsOf } from '../harness/numbers.ts';
import { atLeast, atMost, cell, defineSuite, ratio, under } from '../harness/suite.ts';
import {
  execute,
  GNU_TIME,
  meter,
  newVolume,
  remove,
  settleDisk,
  timedFfs,
  verifyCopy,
} from '../rigs/commands.ts';

const [FILE, TREE] = ['the file', 'the tree'];
const SPEEDS = {
  [`put ${FILE}`]: 1.5,
  [`get ${FILE}`]: 1,
  [`put ${TREE}`]: 1,
  [`get ${TREE}`]: 1,
  [`put ${TREE} again`]: 0.9,
};

export const restic = defineSuite({
  name: 'restic',
  title: 'Against restic',
  needs: ['restic', 'go', GNU_TIME],
  sizes: { mib: 1024 },
  quick: { mib: 128 },
  method: ({ mib }) =>
    `\`put\` and \`get\` against \`restic backup\` and \`restic restore\`, each with a password and its defaults, on a folder store. The file has ${figure(mib)} MiB that do not compress, and the tree is the Go distribution.`,
  targets: [
    ...Object.entries(SPEEDS).flatMap(([work, least]) => [
      atLeast(`Speed against restic, ${work}`, least, '×', ratio(`${work}, s`, 'restic', 'FFS')),
      under(`Memory, ${work}`, 512, 'MiB', cell(`${work}, peak memory, MiB`, 'FFS')),
    ]),
    ...[FILE, TREE].map((what) =>
      atMost(
        `Size against restic, ${what}`,
        1.05,
        '×',
        ratio(`Size of ${what} in the store, MiB`, 'FFS', 'restic'),
      ),
    ),
  ],
  async run({ world, sizes, record, turns }) {
    const [file, tree, copy, store] = ['file', 'tree', 'copy', 'store'].map((name) => world.box.path(name));
    mkdirSync(file);
    writeSeededFile(join(file, 'large'), 'large', sizes.mib * MIB);
    await execute(
      ['cp', '--archive', `${(await execute(['go', 'env', 'GOROOT'], world.folder())).trim()}/.`, tree],
      '/',
    );

    const programs = {
      async FFS(source: string) {
        const machine = await newVolume(world, store);
        return {
          put: () => timedFfs(machine, ['put', store, source, '/backup']),
          get: () => timedFfs(machine, ['get', store, '/backup', copy]),
        };
      },
      async restic(source: string) {
        const home = world.folder();
        const { under, usage } = meter(home);
        const env = { HOME: home, RESTIC_PASSWORD: 'a password for benchmarks', RESTIC_REPOSITORY: store };
        const run = async (...args: string[]) => ({
          seconds: await secondsOf(() => execute(under(['restic', '--quiet', ...args]), source, env)),
          ...usage(),
        });
        await run('init');
        return { put: () => run('backup', '.'), get: () => run('restore', 'latest', '--target', copy) };
      },
    };
    for (const [what, source] of Object.entries({ [FILE]: file, [TREE]: tree })) {
      for (const [name, start] of turns(Object.entries(programs))) {
        const { put, get } = await start(source);
        const steps = {
          [`put ${what}`]: put,
          [`get ${what}`]: get,
          ...(what === TREE && { [`put ${what} again`]: put }),
        };
        for (const [work, step] of Object.entries(steps)) {
          await settleDisk(store);
          const { seconds, cpuSeconds, peakMib } = await step();
          record(`${work}, s`, name, seconds);
          record(`${work}, CPU time, s`, name, cpuSeconds);
          record(`${work}, peak memory, MiB`, name, peakMib);
        }
        const stored = Number.parseInt(await execute(['du', '--summarize', '--bytes', store], '/'), 10);
        record(`Size of ${what} in the store, MiB`, name, stored / MIB);
        await verifyCopy(source, copy);
        await remove(store, copy);
      }
    }
  },
});
