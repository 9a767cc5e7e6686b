import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { imagesIn, KIB, MIB, seededBytes, storedBytes } from '../support/index.ts';
import { asRead, expectRefusal, filesIn, inVolume, Lab, namesIn, type Tree, write } from './support.ts';

const lab = new Lab();

test('after 90% is forgotten, gc brings the store within 1.2 times the live bytes', async () => {
  // The files that stay lie between those that go, so every image has to be repacked.
  const tree: Tree = {};
  for (let index = 0; index < 100; index++) {
    tree[`/${index % 10 === 0 ? 'kept' : 'bulk'}/${index}`] = seededBytes(index, 400 * KIB);
  }
  const liveBytes = 10 * 400 * KIB;
  const vault = await lab.vault(tree);
  const { store, ffs, key } = vault;
  await ffs.ok(['snapshot', 'create', store, 'then']);
  const { link } = await ffs.json<{ link: string }>(['share', 'create', store, '/kept']);
  await ffs.ok(['forget', store, '/bulk']);

  const before = namesIn(store);
  const plan = await ffs.json<{ freedBytes: number }>(['gc', store, '--grace', '0', '--dry-run']);
  expect(plan.freedBytes).toBeGreaterThanOrEqual(9 * liveBytes);
  expect(namesIn(store)).toEqual(before);

  const marking = await ffs.ok(['gc', store]);
  expect(marking.stdout).toContain('Nothing to free yet');
  expect(marking.stderr).toBe('');
  expect(storedBytes(store)).toBeGreaterThan(10 * liveBytes);

  // The marks of that run are older than this by the time that the next has started.
  const { stderr } = await ffs.ok(['gc', store, '--grace', '0.01s']);
  expect(stderr).toContain('no other device may be writing');
  expect(storedBytes(store)).toBeLessThan(1.2 * liveBytes);

  const kept = Object.fromEntries(Object.entries(tree).filter(([path]) => path.startsWith('/kept')));
  expect(await filesIn(vault, key)).toEqual(asRead(kept));
  expect(
    (await ffs.ok(['cat', store, '/kept/50', '--at', 'then'])).bytes.equals(seededBytes(50, 400 * KIB)),
  ).toBe(true);
  expect((await ffs.ok(['cat', link, '/90'])).bytes.equals(seededBytes(90, 400 * KIB))).toBe(true);
});

test('config sets how long versions stay and whether data is compressed', async () => {
  const vault = await lab.vault({ '/old': seededBytes('old', MIB), '/held': seededBytes('held', MIB) });
  const { store, ffs, key } = vault;
  await inVolume(vault, key, (volume) => volume.remove('/old'));
  await ffs.ok(['snapshot', 'create', store, 'then']);
  await inVolume(vault, key, (volume) => volume.remove('/held'));

  expectRefusal(
    await ffs.run(['config', store, '--keep-days', '-1']),
    2,
    '--keep-days takes a whole number from 0',
  );
  await ffs.ok(['config', store, '--keep-hours', '0', '--keep-days', '0', '--keep-months', '0']);
  expect(await ffs.json(['config', store, '--compression', 'off'])).toEqual({
    compression: false,
    retention: { hours: 0, days: 0, months: 0 },
    redundancy: 'none',
  });
  expect(await ffs.json(['gc', store, '--grace', '0'])).toMatchObject({ versionsDropped: 3 });
  expect(storedBytes(store)).toBeLessThan(1.5 * MIB);
  expect((await ffs.ok(['cat', store, '/held', '--at', 'then'])).bytes.equals(seededBytes('held', MIB))).toBe(
    true,
  );

  await write(vault, { '/text': Array.from({ length: 200_000 }, (_, line) => `line ${line}\n`).join('') });
  expect(storedBytes(store)).toBeGreaterThan(3 * MIB);
});

test('redundancy protects what is already stored, and repair restores it after a loss', async () => {
  const tree = { '/large': seededBytes('large', 6 * MIB), '/small': 'x' };
  const vault = await lab.vault(tree);
  const { store, ffs, key } = vault;
  expectRefusal(await ffs.run(['redundancy', store, '40+1']), 2, 'K from 1 to 32');
  expect(await ffs.json(['redundancy', store])).toEqual({ redundancy: 'none' });
  expect(await ffs.json(['redundancy', store, '4+1'])).toMatchObject({ redundancy: '4+1', ok: true });

  const [first, second] = imagesIn(store);
  for (const { path } of [first, second]) {
    rmSync(path);
    expect(await ffs.json(['repair', store])).toMatchObject({ ok: true, rebuiltImages: 1, lostFiles: [] });
  }
  await ffs.ok(['redundancy', store, 'none']);
  expect(storedBytes(store)).toBeLessThan(7 * MIB);
  expect(await filesIn(vault, key)).toEqual(asRead(tree));
});

test('repair names what is lost, salvages an older version, and gives up only when told to', async () => {
  const vault = await lab.vault({ '/report.txt': 'draft', '/other': 'fine' });
  const final = seededBytes('final', 6 * MIB);
  await write(vault, { '/report.txt': final });
  const [{ path }] = imagesIn(vault.store);
  const backup = lab.copyOf(vault);
  writeFileSync(path, readFileSync(path).fill(0, MIB, MIB + 100));

  const { status, stdout } = await vault.ffs.run(['repair', vault.store]);
  expect(stdout).toContain('Beyond repair: /report.txt\n');
  expect(stdout).toContain('Salvaged: /report (salvaged).txt');
  expect(status).toBe(5);

  const bereft = lab.copyOf(vault);
  rmSync(join(bereft.store, basename(path)));
  const mirror = lab.copyOf(backup).store;
  const prune = ['copy', bereft.store, mirror, '--prune'];
  expectRefusal(await bereft.ffs.run(prune), 5, 'nothing was');
  expect(namesIn(mirror)).toContain(basename(path));

  const healed = lab.copyOf(vault);
  await healed.ffs.ok(['copy', backup.store, healed.store, '--checksum']);
  expect(await filesIn(healed, healed.key)).toEqual(
    asRead({ '/report.txt': final, '/report (salvaged).txt': 'draft', '/other': 'fine' }),
  );

  expect((await vault.ffs.ok(['repair', vault.store, '--accept-loss'])).stdout).toContain(
    'Given up: /report.txt\n',
  );
  await vault.ffs.ok(['check', vault.store, '--read-data']);
  expect(await filesIn(vault, vault.key)).toMatchObject({ '/report.txt': 'draft', '/other': 'fine' });
});

test('gc and repair exit with 4 and change nothing when the account withholds its images', async () => {
  const vault = await lab.vault({ '/kept': seededBytes(1, 5 * MIB), '/dead': seededBytes(2, MIB) });
  await inVolume(vault, vault.key, async ({ history }) => history?.forget('/dead'));
  const { sim, store, ffs } = await lab.onFlickr(vault);
  const troubles = {
    'a free account': () => sim.setAccount('free'),
    'a closed account': () => sim.setAccount('closed'),
    'an API that is down': () => sim.addFault({ on: 'api', kind: '500' }),
    'downloads that fail once the volume is open': () =>
      sim.addFault({ on: 'download', kind: '500', skip: 1 }),
  };
  for (const [trouble, begin] of Object.entries(troubles)) {
    for (const command of [
      ['gc', store, '--grace', '0'],
      ['repair', store, '--accept-loss'],
    ]) {
      begin();
      const { status, stderr } = await ffs.run(command);
      expect(status, `${command[0]} with ${trouble}: ${stderr}`).toBe(4);
      expect(sim.stats()).toMatchObject({ uploads: 0, deletes: 0 });
      sim.clearFaults();
      sim.setAccount('pro');
    }
  }
  await ffs.ok(['gc', store, '--grace', '0']);
  expect(sim.stats().deletes).toBeGreaterThan(0);
});
