import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { describeTree, MIB, PASSWORD, seededBytes, waitFor, writeTree } from '../support/index.ts';
import { Computer } from './computer.ts';

const FORBIDDEN = ['a:stream', '..\\outside', 'what?', 'dot.', 'space ', 'NUL.txt', 'con/inner'];

describe('windows', () => {
  let pc: Computer;
  beforeAll(() => {
    pc = new Computer('windows');
  });
  afterAll(() => pc.remove());
  const read = (path: string) => fs.readFileSync(pc.at(path), 'utf8');
  const namesIn = (folder: string) =>
    Object.keys(describeTree(pc.at(folder))).filter((path) => !path.startsWith('.ffs-sync'));

  test('get, sync and tar report the names that it forbids or confuses, and write them nowhere', async () => {
    const { store, onLinux } = await pc.newVolume('names');
    const names = [...FORBIDDEN, 'a', 'dot', 'Twin', 'twin'];
    await onLinux(
      'put',
      writeTree(pc.box.path('odd'), Object.fromEntries(names.map((name) => [name, name]))),
      '/',
    );
    const tar = await pc.run('get', store, '/', '-', '--tar');
    execFileSync('tar', ['-xC', pc.box.folder('disk/odd/tar')], { input: tar.bytes });
    const results = {
      tar,
      get: await pc.run('get', store, '/', 'D:\\odd\\get', '--overwrite'),
      sync: await pc.run('sync', store, 'D:\\odd\\sync', '/'),
    };
    for (const [folder, { status, stderr }] of Object.entries(results)) {
      expect(status, stderr).toBe(1);
      for (const name of FORBIDDEN) expect(stderr).toContain(name.split('/')[0]);
      expect(stderr).toMatch(/twin/i);
      expect(
        namesIn(`odd/${folder}`)
          .map((name) => name.toLowerCase())
          .sort(),
      ).toEqual(['a', 'dot', 'twin']);
      for (const name of namesIn(`odd/${folder}`)) expect(read(`odd/${folder}/${name}`)).toBe(name);
    }
    expect((await pc.run('get', store, '/..\\outside', 'D:\\odd\\get\\')).status).toBe(1);
    expect(fs.readdirSync(pc.at('odd')).sort()).toEqual(['get', 'sync', 'tar']);
    await pc.run('sync', store, 'D:\\odd\\sync', '/');
    expect(JSON.parse((await onLinux('ls', '--json')).stdout)).toHaveLength(names.length);
  });

  test('paths, patterns and lists take drives and backslashes', async () => {
    const { store } = await pc.newVolume('paths');
    writeTree(pc.at('tree'), { 'a/keep': '1', 'a/skip': '2', 'b/skip': '3', 'b/listed': '4' });
    await pc.ok('put', store, 'tree\\', '/all', '--exclude', 'd:\\Tree\\a\\skip', '--exclude', 'b\\skip');
    fs.writeFileSync(pc.at('list'), '\ufeffd:\\tree\\b\\listed\r\na\\skip\r\n', 'utf16le');
    await pc.ok('put', 'D:/paths', '\\\\?\\D:\\tree', '/listed', '--files-from', 'D:\\list');
    writeTree(pc.at('mirror'), { 'extra/file': 'x', spared: 'x' });
    await pc.ok('get', '.\\paths', '/', 'D:\\mirror\\', '--delete', '--exclude', 'D:\\mirror\\spared');
    expect(namesIn('mirror').filter((path) => fs.statSync(pc.at(`mirror/${path}`)).isFile())).toEqual([
      ...['all/a/keep', 'all/b/listed', 'listed/a/skip', 'listed/b/listed', 'spared'],
    ]);
    await pc.ok('get', store, '/all/a/keep', 'D:\\');
    await pc.ok('get', store, '/all/b', 'D:\\');
    expect(read('keep') + read('listed')).toBe('14');
    expect((await pc.run('get', store, '/', 'D:\\PATHS', '--delete')).stderr).toContain('the store itself');
  });

  test('modes survive a trip through it, and a read-only file is replaced', async () => {
    const { store, onLinux } = await pc.newVolume('modes');
    const source = writeTree(pc.box.path('scripts'), { put: 'one', synced: 'one', fixed: 'one' });
    for (const [name, mode] of Object.entries({ put: 0o750, synced: 0o700, fixed: 0o444 }))
      fs.chmodSync(`${source}/${name}`, mode);
    await onLinux('put', source, '/');
    await pc.ok('get', store, '/', 'D:\\got');
    expect(await pc.json('get', store, '/', 'D:\\got', '--overwrite')).toMatchObject({ unchanged: 3 });
    await pc.ok('sync', store, 'D:\\kept', '/');
    writeTree(pc.at(), { 'got/put': 'two', 'got/new/file': 'two', 'kept/synced': 'two' });
    await pc.ok('put', store, 'D:\\got', '/');
    await pc.ok('sync', store, 'D:\\kept', '/');
    const entries: { path: string; mode: number }[] = JSON.parse(
      (await onLinux('ls', '-R', '--json')).stdout,
    );
    expect(Object.fromEntries(entries.map(({ path, mode }) => [path, mode.toString(8)]))).toEqual({
      ...{ '/fixed': '444', '/new': '755', '/new/file': '644', '/put': '750', '/synced': '700' },
    });
    await pc.ok('get', store, '/put', 'D:\\got\\fixed', '--overwrite');
    expect(read('got/fixed')).toBe('two');
  });

  test('a file that a program has open is reported and kept', async () => {
    const { store } = await pc.newVolume('held');
    writeTree(pc.at('busy'), { file: 'old' });
    await pc.ok('sync', store, 'D:\\busy', '/');
    await pc.ok('put', store, '-', '/file', '--from-command', 'echo new');
    const holder = pc.node([
      '-e',
      'fs.openSync("D:/busy/file", "r+"); console.log("open"); setInterval(() => {}, 1e3)',
    ]);
    await holder.firstLine();
    for (const command of [
      ['get', store, '/', 'D:\\busy', '--overwrite'],
      ['sync', store, 'D:\\busy', '/'],
    ])
      expect(await pc.run(...command)).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('is open in'),
      });
    expect([namesIn('busy'), read('busy/file')]).toEqual([['file'], 'old']);
    await holder.kill();
    await pc.ok('sync', store, 'D:\\busy', '/');
    expect(read('busy/file')).toBe('new\r\n');
  });

  test('a watch notices changes and keeps a second sync out, until it is killed', async () => {
    const { store, onLinux } = await pc.newVolume('watched');
    writeTree(pc.at('watch'), { 'deep/first': '1' });
    const watch = pc.start(['sync', store, 'D:\\watch', '/', '--watch', '--json']);
    await watch.firstLine();
    expect((await pc.run('sync', store, 'd:\\WATCH', '/')).stderr).toContain('being synced already');
    await pc.node(['-e', 'fs.writeFileSync("D:/watch/deep/second", "2")']).done;
    // Well before the scan that it makes every minute.
    await waitFor('the change', async () => (await onLinux('ls', '-R')).stdout.includes('second'), 30_000);
    await watch.kill();
    await pc.ok('sync', store, 'D:\\watch', '/');
    expect(await pc.json('status', 'D:\\watch')).toMatchObject({ waitingCount: 0 });
  });

  test('a large download keeps a second one out, and goes on after a kill', async () => {
    const { store, onLinux } = await pc.newVolume('large');
    const bytes = seededBytes(2, 150 * MIB);
    await onLinux('put', writeTree(pc.box.path('big'), { file: bytes }), '/');
    const command = ['get', store, '/file', 'D:\\part\\file'];
    const first = pc.start(command);
    await waitFor(
      'a synced part',
      () =>
        fs.existsSync(pc.at('part')) &&
        fs.readdirSync(pc.at('part')).some((name) => /(-\w+){3}\.part/.test(name)),
    );
    first.freeze();
    expect((await pc.run(...command)).stderr).toContain('another program is writing it');
    await first.kill();
    expect((await pc.json(...command)).bytes).toBeLessThan(bytes.length);
    expect(fs.readdirSync(pc.at('part'))).toEqual(['file']);
    expect(fs.readFileSync(pc.at('part/file')).equals(bytes)).toBe(true);
  });

  test('the other commands run, and keep their files in AppData', async () => {
    await pc.newVolume('all');
    writeTree(pc.at('few'), { file: 'text' });
    pc.env.FFS_NEW_PASSWORD = PASSWORD;
    const commands = `name add mine D:\\all; put mine few /in; mkdir mine /new; mv mine /new /moved; snapshot create mine monday;
      rm mine /in/file; diff mine monday; log mine; find mine file --history; restore mine /in/file; forget mine /moved;
      share create mine /in; share revoke mine /in; status mine; photos mine; thumbs mine; config mine; device; gc mine;
      repair mine; copy mine D:\\copy; publish mine D:\\site; cat D:\\site\\images /in/file; sync mine; completion bash;
      passwd add mine; pool add mine D:\\second; pool status second; check second --join-pool; rekey D:\\copy --yes`;
    for (const command of commands.split(';')) {
      const { status, stderr } = await pc.run(...command.trim().split(' '));
      expect.soft(status, `${command}: ${stderr}`).toBe(0);
    }
    expect((await pc.run('mount', 'mine', 'D:\\few')).stderr).toContain('ffs webdav');
    const [user] = fs.readdirSync(pc.box.path('wine/drive_c/users')).filter((name) => name !== 'Public');
    const kept = () =>
      ['Roaming/ffs/settings.json', 'Local/ffs/marks'].map((path) =>
        fs.existsSync(pc.box.path('wine/drive_c/users', user, 'AppData', path)),
      );
    expect(kept()).toEqual([true, true]);
    await pc.ok('wipe-local', '--yes');
    expect(kept()).toEqual([false, false]);
  });
});
