import { startSimulator } from '@ffs/flickr-sim';
import { openStore } from '@ffs/stores';
import { relayAccess } from '@ffs/stores/browser';
import { expect, onTestFinished, test } from 'vitest';
import { workbench } from './support.ts';

const bench = workbench();

test("a store's credentials take both the token and a daemon that was started for pairing", async () => {
  const sim = await startSimulator();
  onTestFinished(() => sim.close());
  const open = (address: string) => openStore(address, { env: { ...sim.env, XDG_CONFIG_HOME: bench.root } });
  const store = await open('flickr:');
  onTestFinished(() => store.close?.());
  const pools = { members: async () => [store.address], open };
  const [plain, pairing] = await Promise.all(
    [undefined, true].map((pairs) => bench.start({ store, pools, pairs })),
  );

  for (const pool of [undefined, `pool:one?member=${store.address}`]) {
    await expect(relayAccess(plain.origin, plain.token, pool)).rejects.toThrow('--pair');
    await expect(relayAccess(pairing.origin, plain.token, pool)).rejects.toMatchObject({
      code: 'restricted',
    });
    expect(await relayAccess(pairing.origin, pairing.token, pool)).toMatchObject({
      address: pool ?? store.address,
      credentials: { [store.address]: { FFS_FLICKR_TOKEN_SECRET: sim.env.FFS_FLICKR_TOKEN_SECRET } },
    });
  }
});
