import { existsSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { plainPng } from '@ffs/flickr-sim';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { directoryBytes, encodeImage, tableBytes } from '../../packages/core/test/classic/reference.ts';
import { SAMPLE_PASSWORD } from '../../packages/core/test/classic/sample.ts';
import { describeTree, Sandbox, seededBytes, sha256, writeTree } from '../support/index.ts';
import { copySample, judgedTree, SAMPLE_TREE, simulatorWithSample, WITH_PASSWORD } from './support.ts';

const box = new Sandbox();
const ffs = box.machine(WITH_PASSWORD);
afterAll(() => box.remove());

test("the original program's folder opens with only its password, and reading changes nothing", async () => {
  const store = copySample(box, 'sample');
  const before = describeTree(store, { attributes: true });
  await ffs.ok(['get', store, '/', 'sample-out']);
  expect(describeTree(box.path('sample-out'))).toEqual(SAMPLE_TREE);
  expect((await ffs.ok(['cat', store, '/hello.txt'])).stdout).toBe('Hello from a picture.\n');
  expect((await ffs.ok(['ls', store, '/docs'])).stdout).toContain('résumé 2023.txt');
  await ffs.ok(['check', store, '--read-data']);
  const status = await ffs.ok(['status', store]);
  expect(status.stdout + status.stderr).toContain('password guessing');
  expect((await ffs.run(['rm', store, '/hello.txt'], { env: { FFS_PASSWORD: 'wrong' } })).status).toBe(3);
  expect(describeTree(store, { attributes: true })).toEqual(before);
});

test('init, put, mkdir, mv and rm write what the second implementation reads', async () => {
  const init = await ffs.ok(['init', 'fresh', '--format', 'classic']);
  expect(init.stdout + init.stderr).toContain('password guessing');
  const data = seededBytes(1, 100_000);
  const source = writeTree(box.path('source'), {
    'a/data': data,
    'a/empty': '',
    old: 'old',
    ['n'.repeat(129)]: '',
  });
  symlinkSync('old', box.path('source/link'));
  const put = await ffs.run(['put', 'fresh', source, '/']);
  expect(put).toMatchObject({ status: 1, stderr: expect.stringMatching(/link[\s\S]*128 bytes/) });
  await ffs.ok(['mkdir', 'fresh', '/b']);
  await ffs.ok(['mv', 'fresh', '/a/data', '/b/moved']);
  await ffs.ok(['rm', 'fresh', '/old']);
  const tree = { a: 'folder', 'a/empty': sha256(''), b: 'folder', 'b/moved': sha256(data) };
  expect(judgedTree(box.path('fresh'))).toEqual(tree);
  expect(readdirSync(box.path('fresh'))).toHaveLength(1 + 3 + 1);
});

test('get writes nothing outside its target, whatever a directory says', async () => {
  const inode = (number: number, isDirectory: boolean, image: number) => {
    return { number, isDirectory, length: isDirectory ? 0 : 1, images: [String(image)] };
  };
  const images = {
    i: tableBytes([
      ...[0, 1, 2, 3].map((number) => inode(number, true, number)),
      inode(4, false, 4),
      inode(5, false, 4),
    ]),
    0: directoryBytes([
      ['cycle', 1],
      ['fine', 4],
      ['slash', 2],
      ['up', 3],
    ]),
    1: directoryBytes([['again', 0]]),
    2: directoryBytes([['../../escaped', 5]]),
    3: directoryBytes([['..', 5]]),
    4: Buffer.from('x'),
  };
  const store = box.folder('hostile');
  for (const [id, data] of Object.entries(images))
    writeFileSync(`${store}/${id}`, encodeImage(data, SAMPLE_PASSWORD));
  const around = box.folder('around');
  const result = await ffs.run(['get', store, '/', `${around}/target`]);
  expect(result).toMatchObject({ status: 5, stderr: expect.stringMatching(/cycle[\s\S]*impossible name/) });
  expect(readdirSync(around)).toEqual(['target']);
  expect(Object.values(describeTree(`${around}/target`)).filter((kind) => kind !== 'folder')).toEqual([
    sha256('x'),
  ]);
  expect(existsSync(box.path('escaped'))).toBe(false);
});

test("on Flickr, with the original program's variables, later photos and faults neither hide nor harm it", async () => {
  const flickr = await simulatorWithSample();
  onTestFinished(() => flickr.close());
  const machine = box.machine({
    ...WITH_PASSWORD,
    FFS_RETRY_SECONDS: '0.2',
    FFS_FLICKR_URL: flickr.env.FFS_FLICKR_URL,
    FFS_FLICKR_APP_CONSUMER_KEY: flickr.env.FFS_FLICKR_API_KEY,
    FFS_FLICKR_APP_CONSUMER_SECRET: flickr.env.FFS_FLICKR_API_SECRET,
    FFS_FLICKR_ACCESS_TOKEN: flickr.env.FFS_FLICKR_TOKEN,
    FFS_FLICKR_ACCES_TOKEN_SECRET: flickr.env.FFS_FLICKR_TOKEN_SECRET,
  });
  const square = await flickr.seed({ bytes: plainPng(20, 20) });
  const wide = plainPng(30, 20);
  for (let i = 0; i < 150; i++) await flickr.seed({ bytes: wide });

  flickr.resetStats();
  expect(
    (await machine.run(['rm', 'flickr:', '/hello.txt'], { env: { FFS_PASSWORD: 'wrong' } })).status,
  ).toBe(3);
  expect(flickr.stats().downloads).toBe(1 + 4);
  flickr.addFault({ on: 'download', kind: '500', count: 1000 });
  expect((await machine.run(['rm', 'flickr:', '/hello.txt'])).status).toBe(4);
  expect(flickr.stats()).toMatchObject({ uploads: 0, deletes: 0 });
  flickr.clearFaults();

  flickr.configure({ listingLagMs: 700 });
  await machine.ok(['put', 'flickr:', '-', '/hello.txt'], { input: 'changed' });
  expect(flickr.stats()).toMatchObject({ uploads: 2, deletes: 2 });
  await box.machine({ ...flickr.env, ...WITH_PASSWORD }).ok(['get', 'flickr:', '/', 'flickr-out']);
  expect(describeTree(box.path('flickr-out'))).toEqual({ ...SAMPLE_TREE, 'hello.txt': sha256('changed') });
  expect(flickr.photos().map(({ id }) => id)).toContain(square.id);
});
