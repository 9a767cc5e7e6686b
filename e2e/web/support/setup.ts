import build from './build.ts';
import type { Prepared } from './prepared.ts';
import { writeSample } from './sample.ts';
import { World } from './world.ts';

/** Playwright's global set-up. It gives the teardown. */
export default async function setUp(): Promise<() => Promise<void>> {
  build();
  const world = new World();
  const newVolume = async () => {
    const [machine, store] = [world.box.machine(), world.folder()];
    return { machine, store, key: await machine.init(store, ['--redundancy', 'none']) };
  };
  const [{ machine, store, key }, blank] = await Promise.all([newVolume(), newVolume()]);
  const [folder, published] = [await writeSample(world.folder()), world.folder()];
  await machine.ok(['put', store, folder, '/']);
  await machine.ok(['publish', store, published]);
  process.env.FFS_TEST_PREPARED = JSON.stringify({
    sample: { folder, store, key, published },
    blank: { store: blank.store, key: blank.key },
  } satisfies Prepared);
  return () => world.close();
}
