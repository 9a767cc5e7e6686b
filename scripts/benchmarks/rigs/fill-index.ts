// Usage: fill-index.ts STORE BLOCKS. Writes that many tiny blocks, which no file uses, as any writer would.

import { openVolume } from '../../../packages/core/src/index.ts';
import { nodePlatform } from '../../../packages/core/src/platform/node.ts';
import { writerOn } from '../../../packages/core/test/support/internals.ts';
import type { Native } from '../../../packages/core/test/support/volumes.ts';
import { openStore } from '../../../packages/stores/src/index.ts';

const BLOCKS_PER_COMMIT = 20_000;

const [address, count] = process.argv.slice(2);
const store = await openStore(address, { env: process.env });
const volume = await openVolume(
  store,
  { password: process.env.FFS_PASSWORD ?? '' },
  { platform: nodePlatform },
);
const writer = await writerOn(store, volume as Native);
for (let done = 1; done <= Number(count); done++) {
  await writer.context.room(1024);
  await writer.index.store(nodePlatform.randomBytes(12));
  if (done % BLOCKS_PER_COMMIT === 0) await writer.commit();
}
await writer.commit();
await writer.close();
await volume.close();
