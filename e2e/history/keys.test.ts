import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  describeTree,
  MIB,
  PASSWORD,
  seededBytes,
  storedBytes,
  waitFor,
  writeTree,
} from '../support/index.ts';
import {
  asRead,
  converse,
  expectRefusal,
  filesIn,
  inVolume,
  killAfterWrites,
  Lab,
  namesIn,
  opens,
  SECOND_PASSWORD,
  THIRD_PASSWORD,
  write,
} from './support.ts';

const lab = new Lab();
const OLD_TO_NEW = { FFS_PASSWORD: PASSWORD, FFS_NEW_PASSWORD: SECOND_PASSWORD };

test('the recovery key sets a new password at the prompt', async () => {
  const vault = await lab.vault();
  const { status, stdout } = await converse(
    vault.ffs,
    ['passwd', vault.store],
    [
      ['Password:', vault.key],
      ['New password', SECOND_PASSWORD],
      ['The same again:', SECOND_PASSWORD],
    ],
    { FFS_PASSWORD: undefined },
  );
  expect(status, stdout).toBe(0);
  expect(stdout).not.toContain(SECOND_PASSWORD);
  expect([await opens(vault, PASSWORD), await opens(vault, SECOND_PASSWORD)]).toEqual([false, true]);
});

test('passwords are added, listed and removed, but never the last', async () => {
  const vault = await lab.vault();
  const { store, ffs, key } = vault;
  expectRefusal(await ffs.run(['passwd', store]), 2, '--new-password-file or FFS_NEW_PASSWORD');
  const file = lab.newPath();
  writeFileSync(file, `${SECOND_PASSWORD}\r\n`);
  const added = await ffs.json<{ id: string }>(['passwd', 'add', store, '--new-password-file', file]);
  const [first, second] = await ffs.json<{ id: string }[]>(['passwd', 'list', store]);
  expect(second.id).toBe(added.id);
  expect(await opens(vault, PASSWORD)).toBe(true);

  await ffs.ok(['passwd', 'remove', store, first.id.slice(0, 8)]);
  expectRefusal(await ffs.run(['passwd', 'remove', store, second.id]), 1, 'only password');
  expect([await opens(vault, PASSWORD), await opens(vault, SECOND_PASSWORD)]).toEqual([false, true]);
  expect(await ffs.json(['passwd', 'recovery-key', store])).toEqual({ recoveryKey: key });
});

test('a guessable new password is refused on a public store', async () => {
  const { sim, store, ffs } = await lab.onFlickr(await lab.vault());
  for (const command of ['passwd', 'rekey']) {
    expectRefusal(
      await ffs.run([command, store], { env: { FFS_NEW_PASSWORD: 'hunter2' } }),
      2,
      'easy to guess',
    );
  }
  expect(sim.stats().uploads).toBe(0);
});

test('passwd that is killed after each store write in turn leaves the old password or the new', async () => {
  const original = await lab.vault({ '/a': 'text' });
  const outcomes: string[] = [];
  for (let writes = 1, wasKilled = true; wasKilled; writes++) {
    const vault = await lab.onFlickr(original);
    wasKilled = await killAfterWrites(vault.sim, vault.ffs, ['passwd', vault.store], writes, OLD_TO_NEW);
    const [old, fresh] = [await opens(vault, PASSWORD), await opens(vault, SECOND_PASSWORD)];
    expect(await filesIn(vault, fresh ? SECOND_PASSWORD : PASSWORD)).toEqual({ '/a': 'text' });
    outcomes.push(old ? (fresh ? 'both' : 'old') : 'new');
  }
  expect(outcomes).toEqual(['both', 'both', 'both', 'new', 'new', 'new']);
});

test('rekey says what will end, keeps the history, and leaves no old image', async () => {
  const vault = await lab.vault({ '/a': 'old' });
  const { store, ffs, key } = vault;
  await inVolume(vault, key, async ({ history }) => history?.createSnapshot('then'));
  await write(vault, { '/a': 'new' });
  const share = await ffs.json<{ id: string; link: string }>(['share', 'create', store, '/a']);
  const before = namesIn(store);

  const plan = (await ffs.ok(['rekey', store, '--dry-run'])).stdout;
  expect(plan).toMatch(
    new RegExp(`needs about \\d.*the password [0-9a-f]+.*the share ${share.id} of /a`, 's'),
  );
  const env = { FFS_NEW_PASSWORD: SECOND_PASSWORD };
  expectRefusal(await ffs.run(['rekey', store], { env }), 2, '--yes');
  expect(namesIn(store)).toEqual(before);

  const { recoveryKey } = await ffs.json<{ recoveryKey: string }>(['rekey', store, '--yes'], { env });
  expect(namesIn(store).filter((name) => before.includes(name))).toEqual([]);
  expect([await opens(vault, PASSWORD), await opens(vault, key)]).toEqual([false, false]);
  expect((await ffs.run(['ls', share.link])).status).toBe(3);
  expect(await filesIn(vault, SECOND_PASSWORD)).toEqual({ '/a': 'new' });
  const past = await ffs.ok(['cat', store, '/a', '--at', 'then'], { env: { FFS_PASSWORD: recoveryKey } });
  expect(past.stdout).toBe('old');
});

test('rekey that is killed while it copies, and again while it deletes, ends with the same command', async () => {
  const tree = { '/large': seededBytes('large', 5 * MIB), '/small': 'x' };
  const vault = await lab.onFlickr(await lab.vault(tree));
  const { sim, store, ffs } = vault;
  const old = sim.photos().map(({ id }) => id);
  const left = () => sim.photos().filter(({ id }) => old.includes(id)).length;
  expect(await killAfterWrites(sim, ffs, ['rekey', store], 3, OLD_TO_NEW)).toBe(true);
  expect(await filesIn(vault, PASSWORD)).toEqual(asRead(tree));

  // The only deletions are those of the old password's two key images. The second is done, and never answered.
  sim.addFault({ on: 'api', method: 'flickr.photos.delete', kind: 'hang', when: 'after', skip: 1 });
  const { child, done } = ffs.start(['rekey', store], { env: OLD_TO_NEW });
  await expect.poll(left, { timeout: 120_000 }).toBe(old.length - 2);
  child.kill('SIGKILL');
  await done;
  sim.clearFaults();
  expect(await opens(vault, PASSWORD)).toBe(false);

  sim.resetStats();
  const { stdout, stderr } = await ffs.ok(['rekey', store], { env: OLD_TO_NEW });
  expect(stderr).toContain('Finishing an interrupted rekey');
  expect(sim.stats().bytesUp).toBeLessThan(MIB);
  expect(stderr).toContain('Run "ffs gc" after');
  expect([left(), await opens(vault, vault.key)]).toEqual([old.length - 2, false]);
  await ffs.ok(['gc', store, '--grace', '0'], { env: { FFS_PASSWORD: SECOND_PASSWORD } });
  expect(left()).toBe(0);
  expect(await filesIn(vault, /Recovery key:\s+(\S+)/.exec(stdout)?.[1] ?? '')).toEqual(asRead(tree));
});

test('rekey announces no end of the keys when it only finishes an interrupted one', async () => {
  const vault = await lab.vault();
  const onRecoveryKey = () => expect.unreachable('killed');
  await inVolume(vault, PASSWORD, async ({ keys }) => {
    await expect(keys?.rekey(PASSWORD, { onRecoveryKey })).rejects.toThrow('killed');
  });
  const env = { FFS_PASSWORD: PASSWORD, FFS_NEW_PASSWORD: PASSWORD };
  const { stderr } = await vault.ffs.ok(['rekey', vault.store], { env });
  expect(stderr).toContain('Finishing an interrupted rekey');
  expect(stderr).not.toContain('These will end');
});

test('an interrupted rekey goes on from what it has copied', async () => {
  const original = await lab.vault();
  const tree = Object.fromEntries(['/a', '/b', '/c', '/d'].map((path) => [path, seededBytes(path, 5 * MIB)]));
  for (const [path, content] of Object.entries(tree)) await write(original, { [path]: content });
  const vault = await lab.onFlickr(original);
  const { sim, store, ffs } = vault;
  const env = { FFS_NEW_PASSWORD: SECOND_PASSWORD };
  // Each file has an image of its own, so the signal comes while the second is on its way.
  sim.configure({ downMbit: 200 });
  const { child, done } = ffs.start(['rekey', store], { env });
  await waitFor('some of the copy', () => sim.stats().bytesDown > 6 * MIB);
  child.kill('SIGINT');
  expectRefusal(await done, 130, 'Run it again');
  expect(sim.stats().bytesUp).toBeGreaterThan(5 * MIB);
  expect(await opens(vault, SECOND_PASSWORD)).toBe(false);

  sim.configure({ downMbit: 0 });
  await ffs.ok(['rekey', store], { env });
  expect(sim.stats().bytesUp).toBeLessThan(22 * MIB);
  expect(await filesIn(vault, SECOND_PASSWORD)).toEqual(asRead(tree));
});

test('work under a second password, gc and rekey included, leaves the first volume whole', async () => {
  const tree = { '/mine': seededBytes('mine', MIB) };
  const vault = await lab.vault(tree);
  const { store } = vault;
  const before = describeTree(store);
  const other = lab.box.machine();
  const stranger = () => other.run(['ls', store], { env: { FFS_PASSWORD: THIRD_PASSWORD } });
  const alone = await stranger();

  await other.init(store, [], SECOND_PASSWORD);
  await other.ok(['put', store, writeTree(lab.newPath(), { same: tree['/mine'], kept: 'x' }), '/']);
  await other.ok(['forget', store, '/same']);
  await other.ok(['gc', store, '--grace', '0']);
  await other.ok(['repair', store, '--accept-loss']);
  expectRefusal(
    await other.run(['passwd', store], { env: { FFS_NEW_PASSWORD: PASSWORD } }),
    1,
    'another volume',
  );
  // With no new password, a script keeps the one that it gave.
  const { stderr } = await other.ok(['rekey', store], { env: { FFS_PASSWORD: SECOND_PASSWORD } });
  expect(stderr).toContain('the one in use stays');

  expect(await filesIn(vault, SECOND_PASSWORD)).toEqual({ '/kept': 'x' });
  expect(describeTree(store)).toMatchObject(before);
  expect(await filesIn(vault, PASSWORD)).toEqual(asRead(tree));
  expect(alone.status).toBe(3);
  expect(await stranger()).toEqual(alone);
});

test('chaff needs no password, and only its own key removes it', async () => {
  const { store, ffs } = await lab.vault({ '/chaff': 'a real file of that name' });
  const before = describeTree(store);
  const anyone = lab.box.machine();
  expectRefusal(await anyone.run(['chaff', store, '--size', '900P']), 2, 'not a size');
  expectRefusal(await anyone.run(['chaff', store, '--size', '5P']), 4, 'smaller --size');
  const { stdout } = await anyone.ok(['chaff', store, '--size', '2M']);
  expect(storedBytes(store)).toBeGreaterThan(2 * MIB);

  expectRefusal(await ffs.run(['chaff', 'remove', store]), 2, 'a real volume');
  const key = /Key of the chaff:\s+(\S+)/.exec(stdout)?.[1];
  await anyone.ok(['chaff', 'remove', store], { env: { FFS_PASSWORD: key } });
  expect(describeTree(store)).toEqual(before);
});

test('chaff remove refuses the recovery key of a volume that was never written to', async () => {
  const { store, ffs } = await lab.vault();
  const before = describeTree(store);
  expectRefusal(await ffs.run(['chaff', 'remove', store]), 2, 'a real volume');
  expect(describeTree(store)).toEqual(before);
});

test('a password in CP1251 is refused as a new one', async () => {
  const script = `FFS_PASSWORD=$(printf '\\357\\340\\360 \\356\\353\\374') exec "$@"`;
  const inCp1251 = (command: string[]) => ['sh', '-c', script, 'sh', ...command];
  const result = await lab.box.machine().run(['init', lab.newPath(), '--force'], { under: inCp1251 });
  expectRefusal(result, 2, 'not valid UTF-8');
});
