import { expect, test } from 'vitest';
import { converse, expectRefusal, filesIn, inVolume, Lab, namesIn, write } from './support.ts';

const lab = new Lab();

interface State {
  name: string;
  kind: string;
  change?: string;
  entry?: { size: number } | null;
}

test('snapshots are made, listed, read and deleted', async () => {
  const vault = await lab.vault({ '/a': 'first' });
  const { store, ffs } = vault;
  // It is named like a date on which the volume did not exist.
  await ffs.ok(['snapshot', 'create', store, '2001-01-01']);
  await write(vault, { '/a': 'second' });
  const unnamed = await ffs.json<State>(['snapshot', 'create', store]);
  expect(unnamed.name).toMatch(/^\d{4}-\d\d-\d\d-\d{6}$/);
  expect((await ffs.ok(['cat', store, '/a', '--at', '2001-01-01'])).stdout).toBe('first');
  expect((await ffs.ok(['diff', store, '2001-01-01', unnamed.name])).stdout).toBe('M /a\n');

  expectRefusal(await ffs.run(['snapshot', 'create', store, unnamed.name]), 1, 'already is a snapshot');
  expectRefusal(await ffs.run(['snapshot', 'create', store, 'a/b']), 2, 'no "/"');
  expectRefusal(await ffs.run(['snapshot', 'remove', store, 'nothing']), 1, 'no snapshot named');
  expectRefusal(await ffs.run(['ls', store, '--at', '30.06.2024']), 1, 'like 2024-06-30');
  await ffs.ok(['snapshot', 'remove', store, '2001-01-01']);
  expect(await ffs.json(['snapshot', 'list', store])).toEqual([unnamed]);
});

test('a snapshot of 10,000 files costs one upload', async () => {
  const vault = await lab.vault();
  await inVolume(vault, vault.key, async (volume) => {
    for (let index = 0; index < 10_000; index++) {
      if (index < 100) await volume.mkdir(`/${index}`);
      await volume.writeFile(`/${index % 100}/${index}`, Buffer.from(`file ${index}`));
    }
  });
  const { sim, store, ffs } = await lab.onFlickr(vault);
  expect(await ffs.json(['snapshot', 'create', store, 'all'])).toMatchObject({ files: 10_000 });
  expect(sim.stats().uploads).toBe(1);
  expect(sim.stats().bytesUp).toBeLessThan(100_000);
});

test('log shows when a path changed, in times that --at takes', async () => {
  const vault = await lab.vault({ '/a': '1', '/other': '' });
  const { store, ffs } = vault;
  await write(vault, { '/other': 'x' });
  await write(vault, { '/a': '22' });
  await ffs.ok(['rm', store, '/a']);

  const changes = await ffs.json<State[]>(['log', store, '/a']);
  expect(changes.map(({ change, entry }) => [change, entry?.size])).toEqual([
    ['removed', undefined],
    ['changed', 2],
    ['added', 1],
  ]);
  const env = { TZ: 'Asia/Kathmandu' };
  const lines = (await ffs.ok(['log', store, '-n', '3'], { env })).stdout.trimEnd().split('\n');
  expect(lines).toHaveLength(3);
  expect(lines[0]).toContain('rm /a');
  expect((await ffs.ok(['cat', store, '/a', '--at', lines[2].split('  ')[0]], { env })).stdout).toBe('1');
  expectRefusal(await ffs.run(['log', store, '/never']), 1, '/never: not in the volume');
});

test('diff lists each kind of change, for all or for one path', async () => {
  const vault = await lab.vault({ '/d/edited': 'old', '/d/gone': 'x', '/mode': 'x', '/same': 'x' });
  const { store, ffs, key } = vault;
  await ffs.ok(['snapshot', 'create', store, 'then']);
  await write(vault, { '/d/edited': 'new', '/new/\u001b[2J': 'x' });
  await inVolume(vault, key, async (volume) => {
    await volume.remove('/d/gone');
    await volume.setAttributes('/mode', { mode: 0o700 });
  });
  expect((await ffs.ok(['diff', store, 'then'])).stdout).toBe(
    'M /d/edited\n- /d/gone\na /mode\n+ /new/\n+ "/new/\\u001b[2J"\n',
  );
  expect(await ffs.json(['diff', store, 'then', '/d'])).toMatchObject([
    { path: '/d/edited', change: 'changed' },
    { path: '/d/gone', change: 'removed', before: { size: 1 }, after: null },
  ]);
  expect(await ffs.json(['diff', store, 'then', '/same'])).toEqual([]);
  expectRefusal(await ffs.run(['diff', store, 'then', '/typo']), 1, 'in either state');
  expectRefusal(await ffs.run(['diff', store, '/d']), 2, 'come before the path');
});

test('restore brings back a removed file, a whole folder, or a copy beside the original', async () => {
  const vault = await lab.vault({ '/d/a': 'old', '/gone': 'early' });
  const { store, ffs, key } = vault;
  await ffs.ok(['snapshot', 'create', store, 'then']);
  await write(vault, { '/d/a': 'new', '/d/added': 'x', '/gone': 'late' });
  await inVolume(vault, key, (volume) => volume.remove('/gone'));

  expectRefusal(await ffs.run(['restore', store, '/d']), 2, '--at');
  expectRefusal(await ffs.run(['restore', store, '/d/added', '--at', 'then']), 1, 'did not exist');
  expectRefusal(await ffs.run(['restore', store, '/gone', '--to', '/d']), 1, '--overwrite');
  await ffs.ok(['restore', store, '/gone']);
  await ffs.ok(['restore', store, '/d', '--at', 'then']);
  await ffs.ok(['restore', store, '/d/added', '--to', '/saved/added']);
  expect(await filesIn(vault, key)).toEqual({ '/d/a': 'old', '/gone': 'late', '/saved/added': 'x' });
});

test('forget purges a path from every state, and asks first on a terminal', async () => {
  const vault = await lab.vault({ '/secret': 'one', '/kept': 'x' });
  const { store, ffs, key } = vault;
  await ffs.ok(['snapshot', 'create', store, 'then']);
  await write(vault, { '/secret': 'two' });

  const before = namesIn(store);
  expect((await converse(ffs, ['forget', store, '/secret'], [['for good?', 'n']])).status).toBe(1);
  expectRefusal(await ffs.run(['forget', store, '/']), 2, 'root');
  expectRefusal(await ffs.run(['forget', store, '/typo']), 1, '/typo: not in the volume');
  expect(namesIn(store)).toEqual(before);

  await ffs.ok(['forget', store, '/secret']);
  expect(await filesIn(vault, key)).toEqual({ '/kept': 'x' });
  expect((await ffs.ok(['ls', store, '--at', 'then'])).stdout).toBe('kept\n');
  expectRefusal(await ffs.run(['restore', store, '/secret']), 1, 'not in any version');
});
