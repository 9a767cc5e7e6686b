import { readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { describeTree, MIB, PASSWORD, REPOSITORY, seededBytes, writeTree } from '../support/index.ts';
import { Computer, PLATFORMS } from './computer.ts';

const FILES = {
  'letter.txt': 'Dear reader',
  'año/日本 語.txt': 'text',
  'año/large': seededBytes(1, 9 * MIB),
  'picture.png': readFileSync(join(REPOSITORY, 'docs/screenshot.png')),
};
const WRITTEN = new Date('2001-02-03T04:05:06Z');

describe.each(Object.keys(PLATFORMS) as (keyof typeof PLATFORMS)[])('%s', (platform) => {
  let pc: Computer;
  let store: string;

  beforeAll(async () => {
    pc = new Computer(platform);
    store = pc.typed('vault');
    pc.env.FFS_PASSWORD = PASSWORD;
    pc.env.FFS_PASSWORD = (await pc.json('init', store)).recoveryKey;
    writeTree(pc.at('in'), FILES);
    utimesSync(pc.at('in/letter.txt'), WRITTEN, WRITTEN);
    await pc.ok('put', store, pc.typed('in'), '/in');
  });
  afterAll(() => pc.remove());

  test('it is that platform', async () => {
    const { stdout } = await pc.node([
      '-p',
      '[process.platform, process.arch, "Node", parseInt(process.versions.node)].join(" ")',
    ]).done;
    const { os, cpu } = PLATFORMS[platform];
    expect(stdout.trim()).toBe(`${os} ${cpu} ${platform.startsWith('Node') ? platform : 'Node 20'}`);
  });

  test('get gives back what was put, and a picture has its thumbnail', async () => {
    await pc.ok('get', store, '/in', pc.typed('out/new'));
    expect(describeTree(pc.at('out/new'))).toEqual(describeTree(pc.at('in')));
    expect(statSync(pc.at('out/new/letter.txt')).mtime).toEqual(WRITTEN);
    expect(await pc.json('ls', store, '/in')).toContainEqual(
      expect.objectContaining({ name: 'picture.png', hasThumbnail: true }),
    );
    expect(await pc.json('check', store, '--read-data')).toMatchObject({ ok: true });
  });

  test('sync carries edits and deletions both ways', async () => {
    await pc.ok('sync', store, pc.typed('synced'), '/in');
    rmSync(pc.at('synced/picture.png'));
    writeFileSync(pc.at('synced/año/new'), 'from the folder');
    expect(await pc.start(['put', store, '-', '/in/letter.txt'], 'from the volume').done).toMatchObject({
      status: 0,
    });
    await pc.ok('sync', store, pc.typed('synced'), '/in');
    expect(readFileSync(pc.at('synced/letter.txt'), 'utf8')).toBe('from the volume');
    const paths = (await pc.json('ls', '-R', store, '/in')).map(({ path }: { path: string }) => path);
    expect(paths.sort()).toEqual([
      '/in/año',
      '/in/año/large',
      '/in/año/new',
      '/in/año/日本 語.txt',
      '/in/letter.txt',
    ]);
  });

  test('serve has the app', async () => {
    const serving = pc.start(['serve', store, '--port', '0', '--json']);
    const { url } = JSON.parse(await serving.firstLine());
    expect(await (await fetch(url)).text()).toContain('<script');
    await serving.kill();
  });

  test('an upload by WebDAV survives a kill, and "ffs unmount" ends the server', async () => {
    for (const name of ['killed', 'ended']) {
      const serving = pc.start(['webdav', store, '--port', '0', '--json']);
      const { url, user, password } = JSON.parse(await serving.firstLine());
      const headers = { authorization: `Basic ${btoa(`${user}:${password}`)}` };
      expect((await fetch(`${url}in/${name}`, { method: 'PUT', headers, body: name })).status).toBe(201);
      await (name === 'killed' ? serving.kill() : pc.ok('unmount', url));
      expect((await serving.done).status).toBe(name === 'killed' ? null : 0);
      expect((await pc.ok('cat', store, `/in/${name}`)).stdout).toBe(name);
    }
  });
});
