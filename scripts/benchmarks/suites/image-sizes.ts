import { MIB, PASSWORD } from '../../../e2e/support/index.ts';
import { createVolume, openVolume, type Store } from '../../../packages/core/src/index.ts';
import { testPlatform } from '../../../packages/core/test/support/index.ts';
import { overriding } from '../../../packages/stores/src/contract/host-store.ts';
import { openStore, type StoreOptions } from '../../../packages/stores/src/index.ts';
import { figure, secondsOf } from '../harness/numbers.ts';
import { defineSuite } from '../harness/suite.ts';
import { remove } from '../rigs/commands.ts';
import { noiseStream } from '../rigs/data.ts';
import { FLICKR, traffic } from '../rigs/flickr.ts';

const IMAGE_MIB = [1, 2, 4, 8, 16, 32, 64];
const UPLOAD_DELAY_MS = 500;
/** The real platform, but for the key derivation. */
const OPTIONS = { platform: testPlatform };

async function storeWith(imageMib: number, address: string, options?: StoreOptions): Promise<Store> {
  const store = await openStore(address, options);
  return overriding(store, { traits: { ...store.traits, imageBytes: imageMib * MIB } });
}

async function secondsToWrite(store: Store, mib: number): Promise<number> {
  const volume = await createVolume(store, PASSWORD, OPTIONS);
  return secondsOf(async () => {
    await volume.writeFile('/file', noiseStream(mib));
    await volume.commit();
    await volume.close();
  });
}

async function read(store: Store, start: number, end: number): Promise<void> {
  const volume = await openVolume(store, { password: PASSWORD }, { ...OPTIONS, readOnly: true });
  let bytes = 0;
  for await (const piece of volume.read('/file', { start, end })) bytes += piece.length;
  await volume.close();
  if (bytes !== end - start) throw new Error(`Read ${bytes} bytes in place of ${end - start}.`);
}

export const imageSizes = defineSuite({
  name: 'image-sizes',
  title: 'Image sizes',
  needs: [],
  sizes: { mib: 256 },
  quick: { mib: 64 },
  method: ({ mib }) =>
    `A file of ${figure(mib)} MiB goes through the library into stores whose data images aim at different sizes; every store's own is 16 MiB. The simulator is not throttled, adds ${UPLOAD_DELAY_MS} ms to each upload and ignores \`Range\`. Its thread is also the library's.`,
  targets: [],
  async run({ world, sizes: { mib }, record, turns }) {
    for (const imageMib of turns(IMAGE_MIB)) {
      const [column, folder] = [`${imageMib} MiB`, world.folder()];
      const local = await storeWith(imageMib, folder);
      record('Folder: write, MiB/s', column, mib / (await secondsToWrite(local, mib)));
      record('Folder: read, MiB/s', column, mib / (await secondsOf(() => read(local, 0, mib * MIB))));

      const simulator = await world.simulator({ dir: `${folder}/flickr`, uploadDelayMs: UPLOAD_DELAY_MS });
      const remote = await storeWith(imageMib, FLICKR, { env: { ...simulator.env } });
      record('Simulator: write, MiB/s', column, mib / (await secondsToWrite(remote, mib)));
      record('Simulator: photos', column, simulator.stats().photos);
      const middle = Math.floor(mib * MIB * 0.4);
      const { bytesDown } = await traffic(simulator, () => read(remote, middle, middle + 1));
      record('Simulator: MiB fetched to read one byte', column, bytesDown / MIB);
      await remote.close?.();
      await remove(folder);
    }
  },
});
