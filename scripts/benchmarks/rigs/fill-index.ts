// Usage: fill-index.ts STORE RECORDS. Adds records with random hashes to the index, as any writer would add real ones.
// They point at the first block of /large, but for every tenth, which points at nothing.

import { openVolume } from '../../../packages/core/src/index.ts';
import { nodePlatform } from '../../../packages/core/src/platform/node.ts';
import { writerOn } from '../../../packages/core/test/support/internals.ts';
import type { Native } from '../../../packages/core/test/support/volumes.ts';
import { openStore } from '../../../packages/stores/src/index.ts';

const RECORDS_PER_COMMIT = 20_000;

const [address, count] = process.argv.slice(2);
const store = await openStore(address, { env: process.env });
const volume = await openVolume(
  store,
  { password: process.env.FFS_PASSWORD ?? '' },
  { platform: nodePlatform },
);
const writer = await writerOn(store, volume as Native);
const used = (await writer.replica.workspace.tree.find(['large']))?.entry.chunks?.[0].ref;
if (!used) throw new Error('/large has no chunks.');
for (let done = 1; done <= Number(count); done++) {
  const [hash, key] = [nodePlatform.randomBytes(32), nodePlatform.randomBytes(32)];
  writer.index.add({ ...used, hash, key, offset: done % 10 === 0 ? 2 ** 26 : used.offset });
  if (done % RECORDS_PER_COMMIT > 0) continue;
  await writer.context.room(RECORDS_PER_COMMIT * 1024);
  await writer.commit();
}
await writer.commit();
await writer.close();
await volume.close();
