import { open } from 'node:fs/promises';
import { KIB, MIB } from '../../../e2e/support/index.ts';
import { editVolume } from '../../../e2e/web/support/world.ts';
import { BLOCK_BYTES } from '../../../packages/core/src/blocks/ref.ts';
import { figure } from '../harness/numbers.ts';
import { atMost, defineSuite } from '../harness/suite.ts';
import { noiseStream } from '../rigs/data.ts';
import { FLICKR, flickrVolume, traffic } from '../rigs/flickr.ts';
import { MOUNT_PROGRAMS, mountFfs } from '../rigs/mounts.ts';

const FETCHED = 'Fetched ÷ needed';
const PATTERNS = [
  { name: '4 KiB of each MiB', length: 4 * KIB, stride: MIB },
  { name: '256 KiB of each MiB', length: 256 * KIB, stride: MIB },
  { name: '1 MiB of each 4 MiB', length: MIB, stride: 4 * MIB },
];

export const strides = defineSuite({
  name: 'strides',
  title: 'Mount: backward strides',
  needs: MOUNT_PROGRAMS,
  sizes: { mib: 256 },
  quick: { mib: 32 },
  method: ({ mib }) =>
    `A fresh mount reads parts of a file of ${figure(mib)} MiB from its end to its start, on the simulator with \`Range\` honoured. The bytes downloaded are set against the length of the reads, each rounded up to ${BLOCK_BYTES / KIB} KiB, the longest block.`,
  targets: [
    atMost('Backward strides, fetched against needed, worst pattern', 1.5, '×', (median) =>
      Math.max(...PATTERNS.map(({ name }) => median(FETCHED, name))),
    ),
  ],
  async run({ world, sizes, record, turns }) {
    const { simulator, machine } = await flickrVolume(world, { range: true });
    await editVolume(machine, FLICKR, (volume) => volume.writeFile('/large', noiseStream(sizes.mib)));
    for (const { name, length, stride } of turns(PATTERNS)) {
      const { path, unmount } = await mountFfs(world, machine, FLICKR);
      const reads = Math.floor((sizes.mib * MIB) / stride);
      const { bytesDown, downloads } = await traffic(simulator, async () => {
        const file = await open(`${path}/large`);
        for (let index = reads - 1; index >= 0; index--) {
          await file.read(Buffer.alloc(length), 0, length, index * stride);
        }
        await file.close();
        await unmount();
      });
      record(FETCHED, name, bytesDown / (reads * Math.ceil(length / BLOCK_BYTES) * BLOCK_BYTES));
      record('Requests', name, downloads);
    }
  },
});
