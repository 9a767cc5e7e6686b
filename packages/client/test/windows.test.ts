import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { windowsNameFlaw } from '@ffs/core/disk';
import { expect, onTestFinished, test } from 'vitest';
import { get, getTar, inspectSource, put, putStream, Tally } from '../src/index.ts';
import { nodeFiles } from '../src/node/index.ts';
import { attributesOf } from '../src/transfer/compare.ts';
import { listedPathsOf } from '../src/transfer/listed-paths.ts';
import type { LocalFiles, LocalStat } from '../src/transfer/local-files.ts';
import { volumeAndFolder } from './local-disk.ts';
import { inStep, TOP } from './sync/laptops.ts';

const windows: LocalFiles = { ...nodeFiles, flawOfName: windowsNameFlaw };

async function volumeWith(...names: string[]) {
  const { volume, at } = await volumeAndFolder();
  for (const name of names) await volume.writeFile(`/${name}`, Buffer.from(name));
  const failed: string[] = [];
  return { volume, at, failed, tally: new Tally({ onFailure: (_, path) => failed.push(path) }) };
}

test('get reports forbidden names, fetches the rest, and takes one under another name', async () => {
  const { volume, at, failed, tally } = await volumeWith('..\\up', 'a', 'a:b');
  await volume.mkdir('/aux');
  await get(volume, '/', windows, at(), tally);
  await expect(get(volume, '/a:b', windows, at(), tally)).rejects.toThrow('allows no :');
  await expect(get(volume, '/a', windows, at('nul'), tally)).rejects.toThrow('for a device');
  await get(volume, '/a:b', windows, at('b'), tally);
  expect([failed, fs.readdirSync(at())]).toEqual([
    ['/..\\up', '/a:b', '/aux'],
    ['a', 'b'],
  ]);
});

test('put --delete reports and spares what Windows could not have fetched', async () => {
  const { volume, at, failed, tally } = await volumeWith('A', 'a', 'a:b', 'gone', 'old');
  for (const name of ['A', 'OLD']) fs.writeFileSync(at(name), name);
  await put(volume, await inspectSource(windows, at()), '/', tally, { delete: true });
  const names: string[] = [];
  for await (const { name } of volume.list('/')) names.push(name);
  expect(names).toEqual(['A', 'OLD', 'a', 'a:b']);
  expect(failed).toEqual(['/a', '/a:b']);
});

test('put --delete also spares short names, twins that are both gone, and the folders of such', async () => {
  const { volume, at, failed, tally } = await volumeWith('B', 'LONGNA~1', 'b');
  for (const path of ['/odd/deep/a:b', '/plain/deep/a']) await volume.mkdir(path, { parents: true });
  fs.writeFileSync(at('long name'), 'text');
  await put(volume, await inspectSource(windows, at()), '/', tally, { delete: true });
  const names: string[] = [];
  for await (const { name } of volume.list('/')) names.push(name);
  expect(failed).toEqual(['/B', '/LONGNA~1', '/b', '/odd']);
  expect(names).toEqual(['B', 'LONGNA~1', 'b', 'long name', 'odd']);
});

test('put --delete spares the links and pipes that get may have been unable to make', async () => {
  const { volume, at, failed, tally } = await volumeWith('gone');
  await volume.mkdir('/folder');
  for (const path of ['/folder/link', '/link']) await volume.symlink(path, 'target');
  await volume.makeSpecial?.('/pipe', { type: 'pipe', major: 0, minor: 0 });
  fs.writeFileSync(at('new'), 'text');
  await put(volume, await inspectSource(windows, at()), '/', tally, { delete: true });
  const names: string[] = [];
  for await (const { name } of volume.list('/')) names.push(name);
  expect(failed).toEqual(['/folder', '/link', '/pipe']);
  expect(names).toEqual(['folder', 'link', 'new', 'pipe']);
});

test('put --delete lets no file replace a folder that holds what Windows could not have fetched', async () => {
  const { volume, at, failed, tally } = await volumeWith();
  for (const path of ['/odd/a:b', '/plain/a']) await volume.mkdir(path, { parents: true });
  for (const name of ['odd', 'plain']) fs.writeFileSync(at(name), 'text');
  await put(volume, await inspectSource(windows, at()), '/', tally, { delete: true });
  expect(await volume.stat('/odd/a:b')).toBeDefined();
  expect([failed, (await volume.stat('/plain'))?.kind]).toEqual([[at('odd')], 'file']);
});

test('get never writes to a file through its short name', async () => {
  const { volume, at, failed, tally } = await volumeWith('LONGNA~1', 'OTHER~1', 'long name');
  const long = (path: string) => path.replace('LONGNA~1', 'long name');
  const disk: LocalFiles = {
    ...windows,
    stat: (path, options) => windows.stat(long(path), options),
    write: (path, file) => windows.write(long(path), file),
  };
  for (const _ of ['new', 'again']) await get(volume, '/', disk, at(), tally, { overwrite: true });
  await expect(get(volume, '/LONGNA~1', disk, at(), tally, { overwrite: true })).rejects.toThrow(
    'short name',
  );
  expect(failed).toEqual([at('LONGNA~1'), at('LONGNA~1')]);
  expect(fs.readdirSync(at()).map((name) => fs.readFileSync(at(name), 'utf8'))).toEqual([
    'OTHER~1',
    'long name',
  ]);
});

test('a tar for Windows leaves out what unpacking would merge', async () => {
  const { volume, failed, tally } = await volumeWith('A', 'a', 'b.', 'c');
  const input = await buffer(getTar(volume, '/', tally, { flawOfName: windowsNameFlaw }));
  expect([`${execFileSync('tar', ['-t'], { input })}`, failed]).toEqual(['A\nc\n', ['/a', '/b.']]);
});

test('sync reports a forbidden name each time, and never takes it for deleted', async () => {
  const { a, b } = await inStep({ 'folder/plain': 'text' });
  a.write({ 'folder/what?': 'odd', new: 'text' });
  await a.sync();
  onTestFinished(() => void Object.assign(nodeFiles, { flawOfName: undefined }));
  nodeFiles.flawOfName = windowsNameFlaw;
  const reported = { failures: [expect.stringContaining('folder/what?: left out')] };
  expect(await b.sync()).toMatchObject(reported);
  b.remove('folder');
  expect(await b.sync()).toMatchObject(reported);
  expect((await b.sync({ exclude: ['what*'] })).failures).toEqual([]);
  expect(b.files()).toEqual({ new: 'text' });
  nodeFiles.flawOfName = undefined;
  await a.sync();
  expect(a.files()).toEqual({ 'folder/what?': 'odd', new: 'text' });
});

test('a system with no modes changes only whether a stored file may be written', async () => {
  const { volume } = await volumeWith();
  await volume.writeFile('/script', Buffer.from('text'), { mode: 0o750, uid: 7 });
  const stored = await volume.stat('/script');
  const local = (mode: number) => ({ kind: 'file', mode, uid: 0, hasNoModes: true }) as LocalStat;
  expect(attributesOf(local(0o644), stored)).toMatchObject({ mode: 0o750, uid: 7 });
  expect(attributesOf(local(0o444), stored)).toMatchObject({ mode: 0o444, uid: 7 });
});

test('an edit from a disk with no extended attributes, or from a stream, keeps the stored ones', async () => {
  const { volume, at, tally } = await volumeWith('file');
  await volume.setExtendedAttribute('/file', 'user.tag', Buffer.from('red'));
  fs.writeFileSync(at('file'), 'edited');
  const source = await inspectSource({ ...windows, extendedAttributes: async () => undefined }, at());
  const stored = async () => [
    (await volume.stat('/file'))?.size,
    ...(await volume.extendedAttributes('/file')).keys(),
  ];
  await put(volume, source, '/', tally);
  expect(await stored()).toEqual([6, 'user.tag']);
  await putStream(volume, Readable.from([Buffer.from('piped')]), '/file', tally);
  expect(await stored()).toEqual([5, 'user.tag']);
});

test('so does a synced edit, which is then in step', async () => {
  const { a } = await inStep({ file: 'text' });
  const path = `${TOP}/file`;
  await a.inVolume((volume) => volume.setExtendedAttribute(path, 'user.tag', Buffer.from('red')));
  await a.sync();
  a.write({ file: 'edited' });
  expect(await a.sync()).toMatchObject({ changes: ['volume replaced file'], failures: [] });
  expect([...(await a.inVolume((volume) => volume.extendedAttributes(path))).keys()]).toEqual(['user.tag']);
  expect((await a.sync()).changes).toEqual([]);
});

test('a listed path may start with a drive, where the source does', () => {
  const first = (path: string, top: string) => [...(listedPathsOf([path], [top]).get('')?.names ?? [])];
  expect([first('c:/SRC/a', 'C:/src'), first('C:/a', 'C:/'), first('C:/a', '/src')]).toEqual([
    ['a'],
    ['a'],
    ['C:'],
  ]);
  expect(() => first('D:/src/a', 'C:/src')).toThrow('not below');
});

test('put --delete spares what the same pattern has kept get from fetching', async () => {
  const { volume, at, tally } = await volumeWith('a', 'gone', 'Film.MOV');
  await volume.mkdir('/Videos');
  const exclude = ['*.mov', 'videos/'];
  await get(volume, '/', windows, at(), tally, { exclude });
  fs.rmSync(at('gone'));
  expect(fs.readdirSync(at())).toEqual(['a']);
  const mirror = async (disk: LocalFiles) => {
    await put(volume, await inspectSource(disk, at(), { exclude }), '/', tally, { delete: true });
    const names: string[] = [];
    for await (const { name } of volume.list('/')) names.push(name);
    return names;
  };
  expect(await mirror(windows)).toEqual(['Film.MOV', 'Videos', 'a']);
  expect(await mirror(nodeFiles)).toEqual(['a']);
});

test('put --delete spares what is excluded in a folder that the disk only spells in another case', async () => {
  const { volume, at, failed, tally } = await volumeWith();
  for (const folder of ['/trip/day', '/gone', '/plain']) await volume.mkdir(folder, { parents: true });
  for (const path of ['/trip/day/Film.MOV', '/gone/a.mov', '/plain/a'])
    await volume.writeFile(path, Buffer.from('text'));
  const exclude = ['*.mov'];
  for (const name of ['Trip', 'Plain'])
    await get(volume, `/${name.toLowerCase()}`, windows, at(name), tally, { exclude });
  await put(volume, await inspectSource(windows, at(), { exclude }), '/', tally, { delete: true });
  const names: string[] = [];
  for await (const { name } of volume.list('/')) names.push(name);
  expect([failed, names]).toEqual([['/trip'], ['Plain', 'Trip', 'trip']]);
});

test("so it does on a Mac's disk, and spares a twin that get could not fetch", async () => {
  const { volume, at, failed, tally } = await volumeWith('A', 'a', 'old');
  await volume.mkdir('/trip');
  await volume.writeFile('/trip/Film.MOV', Buffer.from('text'));
  fs.mkdirSync(at('TRIP'));
  for (const name of ['A', 'OLD']) fs.writeFileSync(at(name), name);
  const mac: LocalFiles = {
    ...nodeFiles,
    stat: (path, options) =>
      nodeFiles.stat(
        path.replace(/\/(a|old|trip)$/, (name) => name.toUpperCase()),
        options,
      ),
  };
  const mirror = async (disk: LocalFiles, dryRun: boolean) =>
    put(volume, await inspectSource(disk, at(), { exclude: ['*.mov'] }), '/', tally, {
      delete: true,
      dryRun,
    });
  await mirror(nodeFiles, true);
  expect(failed).toEqual([]);
  await mirror(mac, false);
  const names: string[] = [];
  for await (const { name } of volume.list('/')) names.push(name);
  expect(failed).toEqual(['/a', '/trip']);
  expect(names).toEqual(['A', 'OLD', 'TRIP', 'a', 'trip']);
});
