import { readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { imagesIn, MIB, seededBytes } from '../support/index.ts';
import { expectRefusal, filesIn, inVolume, Lab, namesIn, type Vault } from './support.ts';

const lab = new Lab();

/** A volume whose newest commit adds /second, on a machine that has seen it. */
async function withNewest() {
  const vault = await lab.vault({ '/first': '1' });
  const before = namesIn(vault.store);
  await vault.ffs.ok(['put', vault.store, '-', '/second'], { input: '2' });
  const [name] = namesIn(vault.store).filter((name) => !before.includes(name));
  return { ...vault, newest: join(vault.store, name) };
}

async function expectWayOn(vault: Vault): Promise<void> {
  const { store, ffs, key } = vault;
  expect((await ffs.ok(['repair', store, '--accept-loss'])).stdout).toContain('Given up: the latest changes');
  await ffs.ok(['put', store, '-', '/third'], { input: '3' });
  await ffs.ok(['check', store, '--read-data']);
  expect(await filesIn(vault, key)).toEqual({ '/first': '1', '/third': '3' });
}

function flipByte(path: string, share: number): void {
  const bytes = readFileSync(path);
  bytes[Math.floor(bytes.length * share)] ^= 1;
  writeFileSync(path, bytes);
}

test('a newest commit that is cut short is reported as lost changes, with a way on', async () => {
  const vault = await withNewest();
  truncateSync(vault.newest, 200);
  for (const command of ['check', 'repair']) {
    const { status, stdout } = await vault.ffs.run([command, vault.store]);
    expect([status, stdout]).toEqual([5, expect.stringMatching(/latest changes are lost.*--accept-loss/s)]);
  }
  await expectWayOn(vault);
});

test('a newest commit that is deleted is a rollback, with a way on', async () => {
  const vault = await withNewest();
  rmSync(vault.newest);
  for (const command of ['check', 'repair'])
    expectRefusal(await vault.ffs.run([command, vault.store]), 5, '--accept-rollback');
  await vault.ffs.ok(['repair', vault.store, '--accept-rollback']);
  await vault.ffs.ok(['check', vault.store, '--read-data']);
});

test('after a repair of a flipped byte that harms no file, check is clean', async () => {
  const vault = await withNewest();
  const { store, ffs, key } = vault;
  flipByte(vault.newest, 0.95);
  expect((await ffs.run(['check', store, '--read-data'])).status).toBe(5);
  expect(await ffs.json(['repair', store])).toMatchObject({ ok: true, rebuiltImages: 1 });
  await ffs.ok(['check', store, '--read-data']);
  expect(await filesIn(vault, key)).toEqual({ '/first': '1', '/second': '2' });
});

test('a quick check says what it verified, and has a missing key image in its result', async () => {
  const vault = await lab.vault(
    { '/large': seededBytes(1, 3 * MIB) },
    { redundancy: { data: 8, parity: 1 } },
  );
  const { store, ffs, key } = vault;
  await ffs.ok(['repair', store]);
  const images = await inVolume(vault, key, (volume) => volume.images());
  rmSync(join(store, images.find(({ role }) => role === 'key')?.locator ?? ''));
  flipByte(imagesIn(store)[0].path, 0.5);
  expect((await ffs.ok(['check', store, '--quiet'])).stdout).toMatch(
    /^No damage found in the structure .* --read-data .*\nA password has too few key images. Run "ffs repair".\n$/,
  );
  await ffs.ok(['repair', store]);
  expect(await ffs.json(['check', store, '--read-data'])).toMatchObject({ verified: 'data', weaknesses: [] });
});
