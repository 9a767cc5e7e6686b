import { hostname } from 'node:os';
import { expect, test } from 'vitest';
import { newVolume } from '../cli/volume.ts';

test('a version has the message, date and device that it was given', async () => {
  const { ffs } = await newVolume();
  const put = (input: string, ...flags: string[]) =>
    ffs.ok(['put', 'store', '-', '/file', ...flags], { input });
  await put('old', '--date', '2020-02-03T04:05:06+01:00', '-m', 'from restic');
  await ffs.ok(['device', 'my laptop']);
  await put('new');
  await put('newest', '--no-trace');
  const log = await ffs.json<{ device?: string }[]>(['log', 'store']);
  expect(log.map(({ device }) => device)).toEqual([undefined, 'my laptop', hostname().split('.')[0]]);
  expect(log[2]).toMatchObject({ time: '2020-02-03T03:05:06.000Z', message: 'from restic' });
  expect((await ffs.ok(['cat', 'store', '/file', '--at', '2020-02-03'])).stdout).toBe('old');

  expect(await ffs.run(['device', 'a/b'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/none of \//),
  });
  expect(await ffs.run(['put', 'store', '-', '/file', '--date', '2999-01-01'])).toMatchObject({ status: 2 });
  expect(await ffs.json(['config', 'store', '--keep-last', '5', '--keep-years', '3'])).toMatchObject({
    retention: { hours: 24, last: 5, years: 3 },
  });
});
