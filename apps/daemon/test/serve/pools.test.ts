import { openStore } from '@ffs/stores';
import { relayMembers, relayStore } from '@ffs/stores/browser';
import { expect, test, vi } from 'vitest';
import { workbench } from './support.ts';

const bench = workbench();

test('the app gets a pool of the members that the machine knows, and of no other', async () => {
  const [first, second, stranger] = [bench.folder(), bench.folder(), bench.folder()];
  const pools = {
    members: async () => [first, second],
    open: vi.fn((address: string) => openStore(address)),
  };
  const { origin, token } = await bench.start({ store: await openStore(first), pools });
  const poolWith = (member: string) =>
    relayStore(origin, token, `pool:home?member=${first}&member=${member}`);

  await expect(poolWith(stranger)).rejects.toMatchObject({ code: 'EPERM' });
  await expect(relayStore(origin, token, stranger)).rejects.toMatchObject({ code: 'usage' });
  expect(pools.open).not.toHaveBeenCalled();
  expect((await poolWith(second)).traits.members).toEqual(await relayMembers(origin, token));
});
