import fs from 'node:fs';
import { resolve } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { get, getTar, inspectSource, put, putTar, Tally, walk } from '../src/index.ts';
import { nodeFiles } from '../src/node/index.ts';
import { excludesOf, resolvePatterns } from '../src/transfer/patterns.ts';
import { volumeAndFolder } from './local-disk.ts';

async function withDocs() {
  const all = await volumeAndFolder();
  await all.volume.mkdir('/docs');
  for (const path of ['/docs/a.jpg', '/docs/b.txt', '/c.txt'])
    await all.volume.writeFile(path, Buffer.from(path));
  const told: string[] = [];
  const tally = new Tally({
    onFailure: ({ message }) => told.push(message),
    onNotice: (notice, path) => told.push(`${notice} ${path}`),
  });
  return { ...all, told, tally, local: () => fs.readdirSync(all.at(), { recursive: true }).sort() };
}

test('each included pattern that selects nothing is a failure, and the rest is fetched', async () => {
  const { volume, at, told, tally, local } = await withDocs();
  const options = { include: ['docs', '*.jpg', '*.raw', '', 'c.txt', '!mine'], exclude: ['c.txt'] };
  const idle = ['*.raw', '', 'c.txt'].map((line) => `/: the pattern "${line}" selects nothing in it`);
  await get(volume, '/', nodeFiles, at(), tally, options);
  expect([told.splice(0), local()]).toEqual([idle, ['docs', 'docs/a.jpg', 'docs/b.txt']]);
  await buffer(getTar(volume, '/', tally, options));
  expect(told).toEqual(idle);

  fs.writeFileSync(at('only.raw'), '');
  await get(volume, '/', nodeFiles, at(), tally, { ...options, delete: true });
  expect(told).toContain('/: the pattern "*.raw" selects nothing in it, so nothing is deleted');
  expect(local()).toContain('only.raw');
});

test.each([
  [
    ['docs', '!docs/mine'],
    ['docs/a.jpg', 'docs/b.txt', 'docs/mine', 'docs/mine/x.jpg'],
  ],
  [
    ['*.jpg', '!mine/'],
    ['docs/a.jpg', 'docs/mine', 'docs/mine/x.jpg'],
  ],
  [
    ['*', '!x.jpg', '!*.txt', 'b.txt'],
    ['docs/a.jpg', 'docs/b.txt', 'docs/mine', 'docs/mine/x.jpg'],
  ],
])('what ! takes back from %j is neither fetched nor deleted', async (include, left) => {
  const { volume, at, local } = await withDocs();
  fs.mkdirSync(at('docs/mine'), { recursive: true });
  for (const path of ['docs/mine/x.jpg', 'docs/old.jpg']) fs.writeFileSync(at(path), '');
  await get(volume, '/', nodeFiles, at(), new Tally(), { include, delete: true });
  expect(local()).toEqual(['docs', ...left]);
});

test('what ! takes back by its local path is not deleted', async () => {
  const { volume, at, local } = await withDocs();
  fs.writeFileSync(at('mine.txt'), '');
  await get(volume, '/', nodeFiles, at(), new Tally(), {
    include: ['/*.txt', `!${at('mine.txt')}`],
    delete: true,
  });
  expect(local()).toEqual(['c.txt', 'mine.txt']);
});

test('a ! within an excluded folder is told to be in vain', async () => {
  const { volume, at, told, tally, putLocal } = await withDocs();
  const [futile, working] = ['docs', 'docs/*'].map((line) => [line, '!docs/a.jpg']);
  const tar = await buffer(getTar(volume, '/', new Tally()));
  for (const exclude of [futile, working]) {
    await get(volume, '/', nodeFiles, at(), tally, { exclude });
    await putTar(volume, Readable.from([tar]), '/unpacked', tally, { exclude });
  }
  expect(told).toEqual(['not-taken-back /docs', 'not-taken-back docs']);
  expect((await putLocal('', ['docs', `!${at('docs/*.jpg')}`])).notices).toEqual(['not-taken-back']);
  expect((await putLocal('', working)).notices).toEqual([]);
  expect((await putLocal('', ['*', '!docs/', '!docs/a.jpg', '!/elsewhere/b'])).notices).toEqual([]);
});

test.each([
  'OUT//docs/mine [1]',
  'OUT/./docs//mine [1]',
  'OUT/docs/mine [1]',
  'OUT/docs/mine \\[1\\]',
  'OUT/docs/../docs/mine [1]',
  'docs//mine*',
  './/docs/./mine*',
])('a path that is excluded as %s is neither deleted nor stored', async (spelling) => {
  const { volume, at, local, putLocal } = await withDocs();
  fs.mkdirSync(at('docs'));
  for (const path of ['docs/mine [1]', 'docs/old']) fs.writeFileSync(at(path), '');
  const exclude = [spelling.replace('OUT', at().replace(/\/$/, ''))];
  await get(volume, '/', nodeFiles, at(), new Tally(), { exclude, delete: true });
  expect(local()).toEqual(['c.txt', 'docs', 'docs/a.jpg', 'docs/b.txt', 'docs/mine [1]']);
  await putLocal('', exclude);
  const stored = [];
  for await (const { path } of walk(volume, '/', () => {})) stored.push(path);
  expect(stored.join()).not.toContain('mine');
});

test('a stored path may be spelled with spare slashes', async () => {
  const { volume, at, local } = await withDocs();
  await get(volume, '/docs', nodeFiles, at(), new Tally(), { exclude: ['/docs//./a.jpg'] });
  expect(local()).toEqual(['b.txt']);
});

/** A project that holds a folder of its own name, and a local copy with work that is not stored. */
async function withNamesake() {
  const all = await volumeAndFolder();
  await all.volume.mkdir('/app/app', { parents: true });
  for (const path of ['/app/app/a', '/app/a']) await all.volume.writeFile(path, Buffer.from('stored'));
  fs.writeFileSync(all.at('new'), 'only here');
  return { ...all, local: () => fs.readdirSync(all.at(), { recursive: true }).sort() };
}

test.each([
  ['include', './app', true, ['app', 'app/a', 'new']],
  ['exclude', './app', false, ['a', 'new']],
  ['exclude', './app/a', false, ['a', 'app', 'new']],
  ['exclude', 'OUT/app', false, ['a', 'new']],
])('to %s %s is not to name the stored folder /app itself', async (option, line, isMirror, left) => {
  const { volume, at, local } = await withNamesake();
  const options = { [option]: [line.replace('OUT', at())], delete: isMirror };
  await get(volume, '/app', nodeFiles, at(), new Tally(), options);
  expect(local()).toEqual(left);
});

test.each([{ include: ['/app/'], delete: true }, { exclude: ['/app/a'] }, { include: ['*', '!/app'] }])(
  'a pattern that may name a folder or its namesake is refused: %j',
  async (options) => {
    const { volume, at, local } = await withNamesake();
    await expect(get(volume, '/app', nodeFiles, at(), new Tally(), options)).rejects.toThrow(
      'may start at /app or at /app/app',
    );
    expect(local()).toEqual(['new']);
  },
);

test('a stored path with brackets matches the file that it names', async () => {
  const { volume, at, local } = await withDocs();
  fs.writeFileSync(at('mine [1]'), '');
  await get(volume, '/docs', nodeFiles, at(), new Tally(), { exclude: ['/docs/mine [1]'], delete: true });
  expect(local()).toEqual(['a.jpg', 'b.txt', 'mine [1]']);
});

test('the root is not its own namesake', async () => {
  const { volume, at, local } = await withDocs();
  await get(volume, '/', nodeFiles, at(), new Tally(), { include: ['/'] });
  expect(local()).toEqual(['c.txt', 'docs', 'docs/a.jpg', 'docs/b.txt']);
});

test.each(['/docs', '/docs/a.jpg'])(
  '%s deletes nothing where only the target has the namesake',
  async (line) => {
    const { volume, at, local } = await withDocs();
    fs.mkdirSync(at('docs'));
    for (const path of ['docs/a.jpg', 'new']) fs.writeFileSync(at(path), 'only here');
    await expect(
      get(volume, '/docs', nodeFiles, at(), new Tally(), { include: [line], delete: true }),
    ).rejects.toThrow('may start at /docs or at /docs/docs');
    expect(local()).toEqual(['docs', 'docs/a.jpg', 'new']);
  },
);

test.each(['./', '/', '/docs/', 'OUT/'])(
  'a path after %s spares the very file that it names',
  async (start) => {
    const { volume, at, local } = await withDocs();
    const names = ['mine [1]', 'by\\x2duuid', 'end\\', 'notes ', 'two  ', 'why? [2] '];
    for (const name of [...names, 'extra']) fs.writeFileSync(at(name), 'only here');
    fs.mkdirSync(at('folder'));
    const exclude = [...names, 'folder/.'].map((name) => start.replace('OUT', at()) + name);
    await get(volume, '/docs', nodeFiles, at(), new Tally(), { exclude, delete: true });
    expect(local()).toEqual([...names, 'a.jpg', 'b.txt', 'folder'].sort());
  },
);

test.each(['new/out', 'link/new/out'])(
  '%s/b.txt is left out of a target that is yet to be made',
  async (way) => {
    const { volume, at } = await withDocs();
    fs.symlinkSync('.', at('link'));
    await get(volume, '/docs', nodeFiles, at('new/out/'), new Tally(), { exclude: [at(`${way}/b.txt`)] });
    expect(fs.readdirSync(at('new/out'))).toEqual(['a.jpg']);
  },
);

test.each(['../out/mine', './x/../mine', '/docs/../docs/mine', 'OUT/gone/../mine', 'mine/..'])(
  '%s can match nothing, so nothing is deleted',
  async (given) => {
    const { volume, at, local } = await withDocs();
    fs.writeFileSync(at('mine'), 'only here');
    const line = given.replace('OUT', at());
    for (const patterns of [{ exclude: [line] }, { include: ['*', `!${line}`] }])
      await expect(
        get(volume, '/docs', nodeFiles, at(), new Tally(), { ...patterns, delete: true }),
      ).rejects.toThrow('has .. in it');
    expect(local()).toEqual(['mine']);
  },
);

test('a local path spares its file through a link within the target', async () => {
  const { volume, at } = await withDocs();
  fs.mkdirSync(at('v2'));
  fs.symlinkSync('v2', at('current'));
  for (const name of ['mine', 'extra']) fs.writeFileSync(at(`v2/${name}`), 'only here');
  await get(volume, '/docs', nodeFiles, at(), new Tally(), { exclude: [at('current/mine')], delete: true });
  expect(fs.readdirSync(at('v2'))).toEqual(['mine']);
});

test('put tells of a pattern that can match nothing', async () => {
  const { volume, at, told, tally } = await withDocs();
  fs.mkdirSync(at('x'));
  fs.symlinkSync('x', at('link'));
  const exclude = ['../a', `${at()}/x/../b`, 'c..', 'link/d', '/link'];
  const source = await inspectSource(nodeFiles, at(), { exclude });
  await put(volume, source, '/new', tally);
  expect(told).toEqual(['pattern-matches-nothing ../a', 'pattern-matches-nothing link/d']);
});

test.each(['', '!', 'NEAR/mine', './NEAR/mine', 'WILD/mine', 'ABOVE', '$HOME/mine'])(
  'the pattern "%s" is refused by get, and told of by put',
  async (given) => {
    const { volume, at, local } = await withDocs();
    fs.mkdirSync(at('out'));
    fs.writeFileSync(at('out/mine'), 'only here');
    const disk = { ...nodeFiles, resolve: (path: string) => nodeFiles.resolve(resolve(at(), path)) };
    const exclude = [given.replace('NEAR', 'out').replace('WILD', at('o*')).replace('ABOVE', at())];
    await expect(
      get(volume, '/docs', disk, at('out'), new Tally(), { exclude, delete: true }),
    ).rejects.toThrow('can match nothing');
    expect(local()).toEqual(['out', 'out/mine']);
    expect((await inspectSource(disk, at('out'), { exclude })).excludes.flawed).toEqual(exclude);
  },
);

test('a pattern that may start at the stored folder or at the target is refused', async () => {
  const { volume, at } = await withDocs();
  await volume.mkdir(at('docs'), { parents: true });
  const getting = get(volume, at('docs'), nodeFiles, at(), new Tally(), { exclude: [at('docs/a')] });
  await expect(getting).rejects.toThrow(`may start at ${at('docs')} or at ${at()}.`);
});

test('a stored path with brackets selects no other file', async () => {
  const { volume, at } = await withDocs();
  for (const name of ['a [1]', 'a 1']) await volume.writeFile(`/${name}`, Buffer.from('stored'));
  await get(volume, '/', nodeFiles, at(), new Tally(), { include: ['/a [1]'] });
  expect(fs.readdirSync(at())).toEqual(['a [1]']);
});

test('a local link stays where the excluded folder of its name is stored', async () => {
  const { volume, at, local } = await withDocs();
  fs.symlinkSync('elsewhere', at('docs'));
  await get(volume, '/', nodeFiles, at(), new Tally(), { exclude: ['docs/'], delete: true });
  expect(local()).toEqual(['c.txt', 'docs']);
});

test('a link is followed in a pattern for the root of the disk too', async () => {
  const { volume, at } = await withDocs();
  fs.mkdirSync(at('v2'));
  fs.symlinkSync('v2', at('current'));
  const [local, lines] = [{ disk: nodeFiles, absolute: '/', real: '/' }, [at('current/mine')]];
  const spares = excludesOf(
    await resolvePatterns(lines, { local, stored: { files: volume, path: '/docs' } }),
  );
  expect(spares(`${fs.realpathSync(at('v2')).slice(1)}/mine`)).toBe(true);
  expect(excludesOf(await resolvePatterns(lines, { local })).flawed).toEqual(lines);
});

test('put tells of a pattern that may name the source or its namesake', async () => {
  const { at, putLocal } = await withDocs();
  const exclude = [at('data/*')];
  fs.mkdirSync(at('data'));
  expect((await putLocal('data', exclude)).notices).toEqual([]);
  fs.mkdirSync(at(`data${at('data')}`), { recursive: true });
  expect((await putLocal('data', exclude)).notices).toEqual(['pattern-is-ambiguous']);
});

test('put tells of each listed path that an option leaves out', async () => {
  const { volume, at, told, tally } = await withDocs();
  for (const path of ['build', 'cache', 'src']) fs.mkdirSync(at(path));
  const only = ['build/keep', 'cache/mine', 'x.log', 'src'];
  for (const path of [...only.slice(0, 3), 'src/y.log']) fs.writeFileSync(at(path), '');
  fs.writeFileSync(at('cache/CACHEDIR.TAG'), 'Signature: 8a477f597d28d172789f06886806bc55');
  const source = await inspectSource(nodeFiles, at(), {
    only,
    exclude: ['build', '*.log'],
    excludeCaches: true,
  });
  await put(volume, source, '/new', tally);
  const names = ['build', 'cache/mine', 'x.log'];
  expect(told.sort()).toEqual(names.map((name) => `listed-but-excluded ${source.path}/${name}`));
});
