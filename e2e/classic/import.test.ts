import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { openVolume } from '@ffs/core';
import { nodePlatform } from '@ffs/core/node';
import { openStore } from '@ffs/stores';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { SAMPLE_PASSWORD } from '../../packages/core/test/classic/sample.ts';
import { describeTree, PASSWORD, Sandbox } from '../support/index.ts';
import { copySample, SAMPLE_TREE, simulatorWithSample, WITH_PASSWORD } from './support.ts';

const box = new Sandbox();
afterAll(() => box.remove());

async function timesIn(address: string, password: string): Promise<number[][]> {
  const volume = await openVolume(
    await openStore(address),
    { password },
    { platform: nodePlatform, readOnly: true },
  );
  const stats = await Promise.all(Object.keys(SAMPLE_TREE).map((path) => volume.stat(`/${path}`)));
  await volume.close();
  return stats.map((stat) => (stat ? [stat.birthtime, stat.atime, stat.mtime] : []));
}

test('import keeps content and times, names what it cannot read, and goes on when run again', async () => {
  const ffs = box.machine({ ...WITH_PASSWORD, FFS_NEW_PASSWORD: PASSWORD });
  const source = copySample(box, 'source');
  const before = describeTree(source);
  const hello = readFileSync(`${source}/468703135`);
  rmSync(`${source}/468703135`);
  const first = await ffs.run(['--json', 'import', source, 'native']);
  expect(first).toMatchObject({ status: 5, stderr: expect.stringContaining('/hello.txt') });
  const { recoveryKey, ...counts } = JSON.parse(first.stdout);
  expect(counts).toMatchObject({ added: 7, failed: 1, verified: 7 });

  writeFileSync(`${source}/468703135`, hello);
  ffs.env.FFS_NEW_PASSWORD = recoveryKey;
  expect(await ffs.json(['import', source, 'native'])).toMatchObject({ added: 1, unchanged: 7, verified: 8 });
  expect(await timesIn(box.path('native'), recoveryKey)).toEqual(await timesIn(source, SAMPLE_PASSWORD));

  const owner = box.machine({ FFS_PASSWORD: recoveryKey });
  await owner.ok(['put', 'native', '-', '/hello.txt'], { input: 'Hello from an edit...\n' });
  const refused = await ffs.run(['import', source, 'native']);
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining('--overwrite') });
  expect(await ffs.json(['import', source, 'native', '--overwrite'])).toMatchObject({
    replaced: 1,
    verified: 8,
  });
  await owner.ok(['get', 'native', '/', 'native-out']);
  expect(describeTree(box.path('native-out'))).toEqual(SAMPLE_TREE);
  expect(describeTree(source)).toEqual(before);
});

test('within one account and password, import warns, and the classic volume stays readable but read-only', async () => {
  const flickr = await simulatorWithSample();
  onTestFinished(() => flickr.close());
  const ffs = box.machine({ ...flickr.env, ...WITH_PASSWORD });
  const classicPhotos = flickr.photos();
  const { stderr } = await ffs.ok(['import', 'flickr:', 'flickr:']);
  expect(stderr).toMatch(/original program must never run[\s\S]*cheap to guess/);

  await ffs.ok(['rm', 'flickr:', '/hello.txt']);
  const refused = await ffs.run(['rm', 'flickr:', '/hello.txt', '--format', 'classic']);
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining('read-only') });
  await ffs.ok(['get', 'flickr:', '/', 'classic-out', '--format', 'classic']);
  expect(describeTree(box.path('classic-out'))).toEqual(SAMPLE_TREE);
  expect(flickr.photos()).toEqual(expect.arrayContaining(classicPhotos));
});
