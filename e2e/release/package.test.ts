import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { relayInfo } from '@ffs/stores/browser';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { PASSWORD, REPOSITORY, Sandbox } from '../support/index.ts';
import { bareEnvironment, folderWith, freshClone, run } from './support.ts';

const INSTALL_TIMEOUT_MS = 900_000;

const box = new Sandbox();
const bare = bareEnvironment(box);
const withFuse = [bare.PATH, folderWith(box, ['fusermount3', 'touch'])].join(delimiter);
const withCompiler = [withFuse, folderWith(box, ['cc', 'as', 'ld'])].join(delimiter);
const prefix = box.folder('global');
const project = box.folder('project');
const manual = readFileSync(join(REPOSITORY, 'docs/library.md'), 'utf8');
afterAll(() => box.remove());

beforeAll(async () => {
  const clone = await freshClone(box, 'a clone');
  const tarball = (await run(clone, { ...bare, PATH: withCompiler }, ['npm', 'pack', '--silent'])).trim();
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  await run(project, bare, ['npm', 'install', join(clone, tarball)]);
  await run(box.root, bare, [
    'npm',
    'install',
    '--global',
    '--allow-scripts=ffs',
    '--prefix',
    prefix,
    `git+${pathToFileURL(clone)}`,
  ]);
  await run(box.root, bare, ['rm', '-rf', clone]);
}, INSTALL_TIMEOUT_MS);

describe.each([
  { source: 'a git URL', ffs: join(prefix, 'bin/ffs'), installed: join(prefix, 'lib/node_modules/ffs') },
  {
    source: 'a tarball',
    ffs: join(project, 'node_modules/.bin/ffs'),
    installed: join(project, 'node_modules/ffs'),
  },
])('installed from $source with no compiler and no FUSE', ({ source, ffs, installed }) => {
  const work = box.folder(source);
  const env = box.machine({ PATH: bare.PATH, FFS_PASSWORD: PASSWORD }).env;
  const written = new Date('2001-02-03T04:05:06Z');

  beforeAll(async () => {
    writeFileSync(join(work, 'letter.txt'), 'Dear reader');
    utimesSync(join(work, 'letter.txt'), written, written);
    env.FFS_PASSWORD = JSON.parse(await run(work, env, [ffs, 'init', './vault', '--json'])).recoveryKey;
    await run(work, env, [ffs, 'put', './vault', 'letter.txt', '/']);
  });

  test('init and put have stored a file', async () => {
    expect(await run(work, env, [ffs, 'cat', './vault', '/letter.txt'])).toBe('Dear reader');
  });

  test('serve has the app, and relays the store', async () => {
    const child = spawn(ffs, ['serve', './vault', '--port', '0', '--json'], { cwd: work, env });
    onTestFinished(() => void child.kill('SIGKILL'));
    const [line] = await once(createInterface(child.stdout), 'line');
    const { url, token } = JSON.parse(line);
    const script = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text())?.[1];
    const reply = await fetch(new URL(String(script), url));
    expect([reply.status, reply.headers.get('content-type')]).toEqual([
      200,
      'text/javascript; charset=utf-8',
    ]);
    await reply.arrayBuffer();
    expect((await relayInfo(url, token)).store).toMatchObject({ address: join(work, 'vault'), empty: false });
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([0, null]);
  });

  test('mount says what to install and, once that is there, keeps times', async () => {
    const disk = box.folder(source, 'disk');
    const mount = [ffs, 'mount', './vault', disk, '--background'];
    await expect(run(work, env, mount)).rejects.toThrow(/install fuse3/);
    const needsCompiler = source === 'a git URL';
    if (needsCompiler)
      await expect(run(work, { ...env, PATH: withFuse }, mount)).rejects.toThrow(/install gcc/);

    const equipped = { ...env, PATH: needsCompiler ? withCompiler : withFuse };
    await run(work, equipped, mount);
    try {
      expect(statSync(join(disk, 'letter.txt')).mtime).toEqual(written);
      await run(disk, equipped, ['touch', '-m', '-t', '204001020304.05', 'letter.txt']);
      await run(work, equipped, ['cp', '-p', 'letter.txt', join(disk, 'copy.txt')]);
    } finally {
      await run(work, equipped, [ffs, 'unmount', disk]);
    }
    await run(work, env, [ffs, 'get', './vault', '/', 'out']);
    expect(statSync(join(work, 'out/letter.txt')).mtime).toEqual(new Date('2040-01-02T03:04:05Z'));
    expect(statSync(join(work, 'out/copy.txt')).mtime).toEqual(written);
  });

  test('it holds what was built, with licences, and no sources', () => {
    const shipped = readdirSync(installed).filter((name) => !['node_modules', 'README.md'].includes(name));
    expect(shipped).toEqual(['CHANGELOG.md', 'LICENSE', 'dist', 'docs', 'package.json', 'packaging']);
    expect(existsSync(join(installed, 'dist/web/ffs.html'))).toBe(true);
    const notices = readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
    for (const name of ['express', 'react', 'lru-cache', 'mime-types']) {
      expect(new RegExp(`^${name} \\d.*\\n\\n.*License`, 'm').test(notices), name).toBe(true);
    }
    // A published site hands out the HEIC decoder, whose licence includes the GPL.
    const ofSite = readFileSync(join(installed, 'dist/web/THIRD-PARTY-NOTICES.txt'), 'utf8');
    expect(ofSite).toMatch(/libheif-js \d.*strukturag.*GNU GENERAL PUBLIC LICENSE/s);
  });
});

describe('the library', () => {
  const env = box.machine({ FFS_PASSWORD: PASSWORD }).env;

  test("the manual's example passes a strict type check, and runs twice", async () => {
    writeFileSync(join(project, 'example.ts'), String(/```ts\n(.*?)```/s.exec(manual)?.[1]));
    const check = ['--strict', '--module', 'nodenext', '--target', 'es2023', '--types', 'node'];
    const typeRoots = ['--typeRoots', join(REPOSITORY, 'node_modules/@types')];
    await run(project, env, [
      join(REPOSITORY, 'node_modules/.bin/tsc'),
      ...check,
      ...typeRoots,
      'example.ts',
    ]);
    expect(await run(project, env, ['node', 'example.js'])).toBe('hello.txt 7\nHello!\n');
    expect(await run(project, env, ['node', 'example.js'])).toBe('hello.txt 7\nHello!\n');
  });

  test('names a Node that is too old', async () => {
    const script = `delete require('node:zlib').crc32; delete require('node:crypto').hash;
      import('ffs/node').catch(({ message }) => console.log(message));`;
    writeFileSync(join(project, 'old.cjs'), script);
    expect(await run(project, env, ['node', 'old.cjs'])).toContain('needs Node 20.19');
  });

  test('its exports are exactly those in the manual, and share one error class', async () => {
    writeFileSync(
      join(project, 'exports.js'),
      `import { FfsError } from 'ffs';
      import { openStore } from 'ffs/node';
      const names = [];
      for (const module of ['ffs', 'ffs/node', 'ffs/web']) {
        names.push(...Object.keys(await import(module)).map((name) => module + ' ' + name));
      }
      const recognised = await openStore('./absent').catch((error) => error instanceof FfsError);
      console.log(JSON.stringify({ names: names.sort(), recognised }));`,
    );
    const documented = [...manual.matchAll(/^\| `(ffs\S*)` \| `(\w+)` \|/gm)].map(
      (row) => `${row[1]} ${row[2]}`,
    );
    const found = JSON.parse(await run(project, env, ['node', 'exports.js']));
    expect(found).toEqual({ names: documented.sort(), recognised: true });
  });

  test("for browsers it needs neither Node's modules nor Node's types", async () => {
    writeFileSync(join(project, 'page.ts'), "export * from 'ffs';\nexport * from 'ffs/web';\n");
    const check = ['--strict', '--module', 'preserve', '--noEmit', 'page.ts'];
    await run(project, env, [join(REPOSITORY, 'node_modules/.bin/tsc'), ...check]);
    const entryPoints = [join(project, 'page.ts')];
    const { outputFiles } = await build({ entryPoints, bundle: true, format: 'esm', write: false });
    expect(outputFiles[0].text).toContain('crypto.subtle');
  });
});
