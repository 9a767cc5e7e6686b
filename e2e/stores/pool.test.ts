import { readFileSync, renameSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startSimulator } from '@ffs/flickr-sim';
import { startS3, startTcpRelay } from '@ffs/stores/test-hosts';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { imagesIn, type Machine, MIB, namesIn, PASSWORD, Sandbox, storedBytes } from '../support/index.ts';
import { createKeyedVolume } from '../support/keyed-volume.ts';
import { expectTree, IMPATIENT, sampleTree } from './flows.ts';

const box = new Sandbox();
const source = sampleTree(box, 'pool', 36 * MIB);
// It warms up while the tests that do not need it run.
const startingS3 = startS3();
afterAll(async () => Promise.all([box.remove(), (await startingS3).close()]));

interface Status {
  members: { address: string; images?: number; problem?: string }[];
}

test('one folder cannot be two members, by whatever way it is reached', async () => {
  const owner = box.machine({ FFS_PASSWORD: await createKeyedVolume(box.path('twin')) });
  symlinkSync('twin', box.path('twin-link'));
  const before = namesIn(box.path('twin'));
  for (const command of [
    ['add', 'twin', 'twin-link'],
    ['create', 'twins', 'twin', 'twin-link'],
  ]) {
    expect(await owner.run(['pool', ...command])).toMatchObject({
      status: 4,
      stderr: expect.stringContaining('are the same place'),
    });
  }
  expect(namesIn(box.path('twin'))).toEqual(before);
});

describe('a volume that grows into a pool of folders', () => {
  let owner: Machine;
  let other: Machine;
  const members = async (machine: Machine) =>
    (await machine.json<Status>(['pool', 'status', 'grown'])).members.map(({ address }) => address);

  test('it fills a member to its quota and goes on in the next', async () => {
    owner = box.machine(IMPATIENT);
    other = box.machine({ ...IMPATIENT, FFS_PASSWORD: await owner.init('a') });
    // Images go to whichever member is quickest. With this in the first, the first and the last must both hold data.
    await owner.ok(['put', 'a', sampleTree(box, 'first', 8 * MIB), '/first']);
    await owner.ok(['pool', 'add', 'a', 'a', 'b', '--name', 'grown', '--quota', '20M']);
    expect(await owner.run(['put', 'grown', sampleTree(box, 'too large', 48 * MIB), '/all'])).toMatchObject({
      status: 4,
      stderr: expect.stringMatching(/Every member .* is full/),
    });
    await owner.ok(['pool', 'add', 'grown', 'c']);
    await owner.ok(['put', 'grown', source, '/all']);
    for (const member of ['a', 'b']) expect(storedBytes(box.path(member))).toBeLessThanOrEqual(20 * MIB);
  });

  test('one member leads another machine to all, but only once that is confirmed', async () => {
    const refused = await other.run(['ls', 'c', '/']);
    expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining(box.path('b'))]);
    await expectTree(other, 'c', '/all', source, ['--join-pool']);
    await other.ok(['mkdir', 'b', '/confirmed']);
    expect(await members(other)).toEqual(['a', 'b', 'c'].map((name) => box.path(name)));
  });

  test('a copy of it stands alone', async () => {
    await owner.ok(['copy', 'grown', 'alone']);
    await expectTree(box.machine({ FFS_PASSWORD: owner.env.FFS_PASSWORD }), 'alone', '/all', source);
  });

  test('a member that alone holds some files is not given up as lost', async () => {
    renameSync(box.path('c'), box.path('c-away'));
    const statuses = [];
    for (const flags of [[], ['--lost']])
      statuses.push((await owner.run(['pool', 'remove', 'grown', 'c', ...flags])).status);
    renameSync(box.path('c-away'), box.path('c'));
    expect([statuses, (await members(owner)).length]).toEqual([[4, 5], 3]);
  });

  test("a drained member keeps only strangers' files, and other machines follow", async () => {
    writeFileSync(box.path('a', 'holiday.jpg'), '');
    expect(imagesIn(box.path('a'))[0].size).toBeGreaterThan(MIB);
    await owner.ok(['pool', 'remove', 'grown', 'a']);
    expect(namesIn(box.path('a'))).toEqual(['holiday.jpg']);
    await other.ok(['check', '--read-data', 'grown']);
    expect(await members(other)).toEqual([box.path('b'), box.path('c')]);
    rmSync(box.path('a'), { recursive: true });
    await expectTree(other, 'grown', '/all', source);
  });

  test('when forced, it gives up a member, and exits with 5 for the files that went with it', async () => {
    const only = box.machine({ ...IMPATIENT, FFS_PASSWORD: owner.env.FFS_PASSWORD });
    await owner.ok(['pool', 'add', 'grown', 'c', '--quota', '1M']);
    await owner.ok(['mkdir', 'grown', '/last']);
    rmSync(box.path('c'), { recursive: true });
    const result = await only.run(['pool', 'remove', 'b', 'c', '--lost', '--force', '--join-pool']);
    expect([result.status, result.stdout, await members(only)]).toEqual([
      5,
      expect.stringContaining('has left'),
      [box.path('b')],
    ]);
  });
});

test('Flickr, S3 and a folder at 2+1 outlive any member, and after a repair another', async () => {
  const [s3, flickr] = await Promise.all([startingS3, startSimulator()]);
  onTestFinished(() => flickr.close());
  const line = await startTcpRelay(Number(new URL(s3.endpoint).port));
  onTestFinished(line.close);
  const machine = box.machine({ ...IMPATIENT, ...flickr.env, ...s3.env });
  const disk = box.path('disk');
  await machine.ok(['pool', 'create', 'home', 'flickr:', `${s3.newStore()}?endpoint=${line.url}`, 'disk']);
  await machine.init('home', ['--redundancy', '2+1']);
  await machine.ok(['put', 'home', source, '/all']);

  const outages: Record<string, (gone: boolean) => void> = {
    flickr: (gone) => flickr.setAccount(gone ? 'closed' : 'pro'),
    s3: (gone) => line.cut(gone),
    disk: (gone) => (gone ? renameSync(disk, `${disk}-away`) : renameSync(`${disk}-away`, disk)),
  };
  for (const [name, setGone] of Object.entries(outages)) {
    setGone(true);
    await expectTree(machine, 'home', '/all', source);
    await machine.ok(['put', 'home', '-', `/without-${name}`], { input: name });
    setGone(false);
  }

  outages.flickr(true);
  const status = await machine.run(['--json', 'pool', 'status', 'home']);
  const away = (JSON.parse(status.stdout) as Status).members.filter(({ problem }) => problem);
  expect([status.status, away]).toMatchObject([4, [{ address: `flickr:as:${flickr.userId}` }]]);
  await machine.ok(['pool', 'add', 'home', 'second-disk']);
  await machine.ok(['repair', 'home']);

  outages.s3(true);
  const fresh = box.machine({ ...IMPATIENT, ...flickr.env, ...s3.env, FFS_PASSWORD: PASSWORD });
  await expectTree(fresh, 'second-disk', '/all', source, ['--join-pool']);
  fresh.env.FFS_PASSWORD = machine.env.FFS_PASSWORD;
  for (const name of Object.keys(outages))
    expect((await fresh.ok(['cat', 'home', `/without-${name}`])).stdout).toBe(name);

  outages.s3(false);
  await machine.ok(['pool', 'remove', 'home', 'flickr:', '--lost']);
  await fresh.ok(['check', '--read-data', 'home']);
});

test('with the owner password, a public member signs a new machine in to all', async () => {
  const [s3, flickr] = await Promise.all([startingS3, startSimulator()]);
  onTestFinished(() => flickr.close());
  const { env, userId } = flickr;
  const owner = box.machine({ ...IMPATIENT, ...env, ...s3.env, ...s3.rcloneEnv('cloud') });
  await owner.ok(['pool', 'create', 'all', 'flickr:', s3.newStore(), 'rclone:cloud:vault/pooled']);
  const key = await owner.init('all', ['--redundancy', '1+2']);
  const FFS_OWNER_PASSWORD = 'lantern quartz meadow anchor violin';
  expect((await owner.run(['pool', 'credentials', 'all'], { env: { FFS_OWNER_PASSWORD: key } })).status).toBe(
    2,
  );
  await owner.ok(['pool', 'credentials', 'all'], { env: { FFS_OWNER_PASSWORD } });

  const fresh = box.machine({ ...IMPATIENT, FFS_PASSWORD: key });
  const visitor = { FFS_FLICKR_URL: flickr.url, FFS_FLICKR_API_KEY: flickr.apiKey };
  const mkdir = (password?: string) =>
    fresh.run(['mkdir', `flickr:${userId}`, '/new', '--join-pool'], {
      env: { ...visitor, FFS_OWNER_PASSWORD: password },
    });
  expect([(await mkdir()).status, (await mkdir('wrong')).status]).toEqual([1, 3]);
  expect(await mkdir(FFS_OWNER_PASSWORD)).toMatchObject({ status: 0 });
  expect(await fresh.json(['pool', 'status', 'all'])).toMatchObject({
    members: Array(3).fill({ writable: true }),
  });
  expect((await owner.ok(['ls', 'all', '/'])).stdout).toContain('new');

  const saved = join(fresh.home, 'config/ffs/pools.json');
  const holdsKeys = () => readFileSync(saved, 'utf8').includes(s3.env.AWS_SECRET_ACCESS_KEY);
  expect([statSync(saved).mode & 0o777, holdsKeys()]).toEqual([0o600, true]);
  await fresh.ok(['pool', 'credentials', 'all', '--forget']);
  expect(holdsKeys()).toBe(false);
});
