import { copyFileSync, cpSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { imagesIn, MIB, seededBytes, writeTree } from '../support/index.ts';
import {
  asRead,
  expectRefusal,
  filesIn,
  inVolume,
  killAfterWrites,
  Lab,
  namesIn,
  write,
  writeFiles,
} from './support.ts';

const lab = new Lab();

test('two copies of a store that were written apart merge, with both versions of an edited file', async () => {
  const one = await lab.vault({
    '/d/a': 'a',
    '/d/b': 'b',
    '/d/both.txt': '',
    '/d/edited': '',
    '/d/moved': 'old',
    '/folder/old': '',
  });
  const two = lab.copyOf(one);
  await one.ffs.ok(['put', one.store, writeTree(lab.newPath(), { x: 'x', 'both.txt': 'one' }), '/d']);
  await one.ffs.ok(['rm', '-r', one.store, '/d/a', '/d/edited', '/folder']);
  await one.ffs.ok(['mv', one.store, '/d/moved', '/renamed']);
  await write(two, {
    '/d/y': 'y',
    '/d/both.txt': 'two',
    '/d/edited': 'kept',
    '/d/moved': 'new',
    '/folder/added': 'z',
  });
  await two.ffs.ok(['rm', two.store, '/d/b']);
  cpSync(two.store, one.store, { recursive: true });

  const { conflicts } = await one.ffs.json<{ conflicts: string[] }>(['status', one.store]);
  expect(conflicts).toEqual([expect.stringMatching(/^\/d\/both \(conflict (.+ )?[0-9a-f]{8}\)\.txt$/)]);
  const { '/d/both.txt': winner, [conflicts[0]]: loser, ...rest } = await filesIn(one, one.key);
  expect([winner, loser].sort()).toEqual(['one', 'two']);
  expect(rest).toEqual({
    '/d/x': 'x',
    '/d/y': 'y',
    '/d/edited': 'kept',
    '/d/moved': 'new',
    '/renamed': 'old',
    '/folder/added': 'z',
  });
});

test('after a writer is killed, the next works at once, and gc clears what the first left', async () => {
  const vault = await lab.onFlickr(await lab.vault({ '/a': 'a' }));
  const { sim, store, ffs, env, key } = vault;
  const source = writeTree(lab.newPath(), { large: seededBytes('large', 5 * MIB) });
  expect(await killAfterWrites(sim, ffs, ['put', store, source, '/'], 1)).toBe(true);

  await ffs.ok(['mkdir', store, '/here']);
  const elsewhere = lab.box.machine({ ...env, FFS_PASSWORD: key });
  expect((await elsewhere.ok(['ls', store])).stdout).toBe('a\nhere\n');
  const orphans = sim.photos().filter(({ file }) => statSync(file).size > MIB);
  expect(orphans).toHaveLength(1);
  await elsewhere.ok(['gc', store, '--grace', '0']);
  expect(sim.photos().map(({ id }) => id)).not.toContain(orphans[0].id);
});

test('gc beside a writer, while listings lag, deletes nothing that the writer needs', async () => {
  const [reused, fresh] = [seededBytes('reused', 5 * MIB), seededBytes('fresh', 6 * MIB)];
  const vault = await lab.onFlickr(await lab.vault({ '/old': reused }));
  const { sim, store, ffs, key } = vault;
  await inVolume(vault, key, async (writer) => {
    // It refers to blocks that the other device is about to forget, in a commit that is not listed.
    await writeFiles(writer, { '/reused': reused, '/fresh': fresh });
    sim.configure({ listingLagMs: 300_000 });
    await ffs.ok(['forget', store, '/old']);
    await writer.commit();
    for (let run = 0; run < 2; run++) {
      const { waitingBytes } = await ffs.json<{ waitingBytes: number }>(['gc', store]);
      expect(waitingBytes).toBeGreaterThanOrEqual(reused.length);
    }
  });
  sim.configure({ listingLagMs: 0 });
  expect(await filesIn(vault, key)).toEqual(asRead({ '/reused': reused, '/fresh': fresh }));
});

test('a store whose images arrive late and out of order opens, and nothing is repaired away', async () => {
  const source = await lab.vault({ '/first': 'x' });
  const synced = lab.copyOf(source);
  const { store, ffs, key } = synced;
  const undelivered = () => imagesIn(source.store).filter(({ name }) => !namesIn(store).includes(name));
  const deliver = ({ name, path }: { name: string; path: string }) => copyFileSync(path, join(store, name));
  const later = { '/large': seededBytes('large', 6 * MIB) };
  await write(source, later);
  const [data, commit] = undelivered();
  await write(source, { '/last': 'y' });

  for (const image of undelivered())
    if (image.path !== data.path && image.path !== commit.path) deliver(image);
  const early = await ffs.ok(['ls', store]);
  expect(early.stdout).toBe('first\n');
  expect(early.stderr).toContain('wait');
  const arrived = namesIn(store);
  expectRefusal(await ffs.run(['gc', store, '--grace', '0']), 4, 'nothing is collected');
  expect((await ffs.run(['repair', store])).status).toBe(5);
  expect(namesIn(store)).toEqual(expect.arrayContaining(arrived));

  deliver(commit);
  expect((await ffs.ok(['ls', store])).stderr).toContain('wait');
  expectRefusal(await ffs.run(['cat', store, '/large']), 5, '/large');
  expect((await ffs.run(['repair', store])).status).toBe(5);
  await ffs.run(['gc', store, '--grace', '0']);

  deliver(data);
  expect(await filesIn(synced, key)).toEqual(asRead({ '/first': 'x', ...later, '/last': 'y' }));
  await ffs.ok(['check', store, '--read-data']);
});

test('gc with no grace period and rekey refuse while this machine has the volume mounted', async () => {
  const { store, ffs } = await lab.vault({ '/a': 'a' });
  const mountPoint = lab.box.folder('mounted');
  await ffs.ok(['mount', store, mountPoint, '--background']);
  try {
    const before = namesIn(store);
    expectRefusal(await ffs.run(['gc', store, '--grace', '0']), 2, `mounted on ${mountPoint}`);
    expectRefusal(await ffs.run(['rekey', store, '--generate-password', '--yes']), 1, 'Unmount it first');
    expect(namesIn(store)).toEqual(before);
  } finally {
    await ffs.ok(['unmount', mountPoint]);
  }
});

test('alternating devices raise no alarm, and a store that is rolled back does', async () => {
  const vault = await lab.vault();
  const { store, key } = vault;
  const devices = [vault.ffs, lab.box.machine({ FFS_PASSWORD: key })];
  const earlier = lab.copyOf(vault);
  for (let turn = 0; turn < 4; turn++) {
    expect((await devices[turn % 2].ok(['mkdir', store, `/${turn}`])).stderr).toBe('');
    // Folds and collection delete the very commit that the device has marked.
    for (let count = 0; count < 8; count++) await write(vault, { '/busy': `${turn} ${count}` });
    if (turn === 2) await devices[0].ok(['gc', store, '--grace', '0']);
  }

  rmSync(store, { recursive: true });
  cpSync(earlier.store, store, { recursive: true });
  expectRefusal(await devices[0].run(['gc', store, '--grace', '0']), 5, 'rolled back');
  expectRefusal(await devices[1].run(['ls', store]), 5, 'rolled back');
  expect(namesIn(store)).toEqual(namesIn(earlier.store));
  await devices[0].ok(['ls', store, '--accept-rollback']);
  await devices[0].ok(['mkdir', store, '/onward']);
});
