import { randomInt } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { KIB, MIB, storedBytes } from '../../../e2e/support/index.ts';
import { editVolume } from '../../../e2e/web/support/world.ts';
import { figure } from '../harness/numbers.ts';
import { defineSuite, under } from '../harness/suite.ts';
import { newVolume, remove, verifyCopy } from '../rigs/commands.ts';
import { noise } from '../rigs/data.ts';
import { MOUNT_PROGRAMS, mountFfs } from '../rigs/mounts.ts';

const PAGE = 4 * KIB;
const [SCATTERED, APPENDED] = ['Scattered writes add, MiB', 'Appends add, MiB'];
const WAYS = ['mount', 'mount with no journal', 'library with no journal'];

export const smallWrites = defineSuite({
  name: 'small-writes',
  title: 'Small synced writes',
  needs: MOUNT_PROGRAMS,
  sizes: { mib: 256, writes: 1000 },
  quick: { mib: 32, writes: 100 },
  method: ({ mib, writes }) =>
    `A stored file of ${figure(mib)} MiB gets ${figure(writes)} writes of 4 KiB of random bytes, each synced: at random places, and then at its end. The figures are the growth of the folder store, with nothing collected. Without a journal each sync is a commit.`,
  targets: [
    under('1,000 scattered synced writes, worst way', 16, 'MiB', (median) =>
      Math.max(...WAYS.map((way) => median(SCATTERED, way))),
    ),
  ],
  async run({ world, sizes, record, turns }) {
    const [next, size] = [noise(), sizes.mib * MIB];
    const places = {
      [SCATTERED]: Array.from({ length: sizes.writes }, () => randomInt(size / PAGE) * PAGE),
      [APPENDED]: Array.from({ length: sizes.writes }, (_, i) => size + i * PAGE),
    };
    for (const way of turns(WAYS)) {
      const [store, expected, copy] = ['store', 'expected', 'copy'].map((name) => world.box.path(name));
      const machine = await newVolume(world, store);
      const content = next(size + sizes.writes * PAGE);
      const page = (at: number) => content.fill(next(PAGE), at, at + PAGE).subarray(at, at + PAGE);
      await editVolume(machine, store, (volume) => volume.writeFile('/file', content.subarray(0, size)));
      for (const [row, offsets] of Object.entries(places)) {
        const before = storedBytes(store);
        if (way.startsWith('library')) {
          await editVolume(machine, store, async (volume) => {
            const handle = await volume.open('/file');
            for (const at of offsets) await handle.write(at, page(at)).then(() => volume.sync());
            await handle.close();
          });
        } else {
          const { path, unmount } = await mountFfs(
            world,
            machine,
            store,
            way === 'mount' ? [] : ['--no-trace'],
          );
          const file = await open(`${path}/file`, 'r+');
          for (const at of offsets) await file.write(page(at), 0, PAGE, at).then(() => file.sync());
          await file.close();
          await unmount();
        }
        record(row, way, (storedBytes(store) - before) / MIB);
      }
      writeFileSync(expected, content);
      await machine.ok(['get', store, '/file', copy]);
      await verifyCopy(expected, copy);
      await remove(store, expected, copy);
    }
  },
});
