import { randomInt } from 'node:crypto';
import { copyFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { MIB, storedBytes } from '../../../e2e/support/index.ts';
import type { World } from '../../../e2e/web/support/world.ts';
import { figure } from '../harness/numbers.ts';
import { atMost, defineSuite, under } from '../harness/suite.ts';
import { visit } from '../rigs/browser.ts';
import { execute, newVolume, remove, verifyCopy } from '../rigs/commands.ts';
import { noise } from '../rigs/data.ts';
import { MOUNT_PROGRAMS, mountFfs } from '../rigs/mounts.ts';

const [FIRST, ONE, TEN] = ['The file, MiB', 'After one insertion, MiB', 'After ten insertions, MiB'];
const WAYS = ['put', 'mount', 'browser'];
const INSERTED_BYTES = 100;

function withInsertions(bytes: Buffer, count: number): Buffer {
  const ends = Array.from({ length: count }, () => randomInt(bytes.length)).sort((a, b) => a - b);
  const pieces = ends.flatMap((end, i) => [bytes.subarray(ends[i - 1], end), noise()(INSERTED_BYTES)]);
  return Buffer.concat([...pieces, bytes.subarray(ends.at(-1))]);
}

/** Makes an empty store, and gives what stores a file in it and tells the size of the store. */
async function storerFor(
  world: World,
  way: string,
  store: string,
): Promise<(file: string) => Promise<number>> {
  if (way === 'restic') {
    const restic = (...args: string[]) =>
      execute(['restic', '--no-cache', '--repo', store, ...args], '/', { RESTIC_PASSWORD: 'benchmark' });
    await restic('init');
    return async (file) => {
      await restic('backup', file);
      return Number.parseInt(await execute(['du', '--summarize', '--bytes', store], '/'), 10);
    };
  }
  const machine = await newVolume(world, store);
  const link = way === 'browser' ? await world.serve(machine, store) : '';
  return async (file) => {
    const [name, copy] = [basename(file), world.box.path('copy')];
    if (way === 'put') await machine.ok(['put', store, file, `/${name}`]);
    else if (way === 'mount') {
      const { path, unmount } = await mountFfs(world, machine, store);
      copyFileSync(file, join(path, name));
      await unmount();
    } else {
      await visit(async (drive) => {
        await drive.unlock(link, machine.env.FFS_PASSWORD ?? '');
        await drive.upload('Files', [file]);
        await drive.finishTransfers();
      });
    }
    await machine.ok(['get', store, `/${name}`, copy]);
    await verifyCopy(file, copy);
    await remove(copy);
    return storedBytes(store);
  };
}

export const shiftedData = defineSuite({
  name: 'shifted-data',
  title: 'Data that has shifted',
  needs: [...MOUNT_PROGRAMS, 'restic', 'chromium'],
  sizes: { mib: 128 },
  quick: { mib: 16 },
  method: ({ mib }) =>
    `${figure(mib)} MiB of random bytes are stored in a folder, and then two copies, with ${INSERTED_BYTES} bytes inserted at one and at ten random places. The figures are what each adds to the store, metadata and padding included.`,
  targets: [
    atMost('Ten insertions, against restic, worst way', 1, '×', (median) =>
      Math.max(...WAYS.map((way) => median(TEN, way) / median(TEN, 'restic'))),
    ),
    under('One insertion, worst way', 1, 'MB', (median) =>
      Math.max(...WAYS.map((way) => (median(ONE, way) * MIB) / 1e6)),
    ),
    atMost(
      'Stored size, against restic',
      1.05,
      '×',
      (median) => median(FIRST, 'put') / median(FIRST, 'restic'),
    ),
  ],
  async run({ world, sizes, record, turns }) {
    const [bytes, folder] = [noise()(sizes.mib * MIB), world.folder()];
    const files = Object.entries({ [FIRST]: 0, [ONE]: 1, [TEN]: 10 }).map(([row, insertions]) => {
      const file = join(folder, `file-${insertions}`);
      writeFileSync(file, withInsertions(bytes, insertions));
      return { row, file };
    });
    for (const way of turns([...WAYS, 'restic'])) {
      const store = world.folder();
      const put = await storerFor(world, way, store);
      let before = 0;
      for (const { row, file } of files) {
        const size = await put(file);
        record(row, way, (size - before) / MIB);
        before = size;
      }
      await remove(store);
    }
  },
});
