import fs from 'node:fs';
import { expect, test } from 'vitest';
import {
  describeTree,
  inShell,
  MIB,
  PASSWORD,
  REPOSITORY,
  seededBytes,
  writeTree,
} from '../support/index.ts';
import { type Entry, newSandbox, newVolume, pathsIn } from './volume.ts';

test('mkdir, mv and rm', async () => {
  const { ffs } = await newVolume();
  const refusal = async (...args: string[]) => {
    const { status, stderr } = await ffs.run(args);
    return `${status} ${stderr}`;
  };
  await ffs.ok(['mkdir', 'store', '/a/b', '/c']);
  await ffs.ok(['put', 'store', '-', '/a/file'], { input: 'text' });
  await ffs.ok(['mv', 'store', '/a/file', '/c']);
  await ffs.ok(['mv', 'store', '/a', '/z']);
  expect(await refusal('mkdir', 'store', '/c')).toMatch(/^1 .*exists/);
  expect(await refusal('mkdir', 'store', '/c/file/x')).toBe('1 ffs: /c/file: not a folder\n');
  expect(await refusal('mv', 'store', '/c/file', '/x/y')).toMatch(/^1 ffs: \/x: no such folder/);
  expect(await refusal('mv', 'store', '/z', '/z/b')).toMatch(/^1 /);
  expect(await refusal('rm', 'store', '/c/file', '/z')).toMatch(/^1 .*\/z: is a folder. Add -r/);
  expect(await refusal('rm', '-r', 'store', '/')).toMatch(/^2 /);
  expect(await refusal('cat', 'store', '/absent')).toMatch(/^1 .*\/absent: no such file/);
  expect(await refusal('ls', 'store', 'relative')).toMatch(/^2 .*starts with "\/"/);
  expect(await pathsIn(ffs)).toEqual(['/c', '/c/file', '/z', '/z/b']);
  await ffs.ok(['rm', '-rfq', 'store', '/z', '/z/b', '/absent']);
  expect(await pathsIn(ffs)).toEqual(['/c', '/c/file']);
});

test('names that differ only in how an accent is composed are two files', async () => {
  const { box, ffs } = await newVolume();
  const [composed, decomposed] = ['caf\u00e9', 'cafe\u0301'];
  await ffs.ok(['put', 'store', writeTree(box.path('in'), { [composed]: '1', [decomposed]: '2' }), '/']);
  expect((await ffs.ok(['cat', 'store', `/${composed}`, `/${decomposed}`])).stdout).toBe('12');
  await ffs.ok(['rm', 'store', `/${composed}`]);
  expect((await ffs.ok(['ls', 'store', '/'])).stdout).toBe(`${decomposed}\n`);
});

test('names cannot command a terminal, and are exact in JSON', async () => {
  const { box, ffs } = await newVolume();
  const names = ['\x1b[2Jclear', 'line\nbreak', 'plain name', '\x9b31m', '\u202egpj.exe'];
  writeTree(box.path('in'), Object.fromEntries(names.map((name) => [name, ''])));
  await ffs.ok(['put', 'store', 'in', '/']);
  expect((await ffs.ok(['ls', 'store', '/'])).stdout).toBe(
    '"\\u001b[2Jclear"\n"line\\nbreak"\nplain name\n"\\u009b31m"\n"\\u202egpj.exe"\n',
  );
  expect((await ffs.json<Entry[]>(['ls', 'store', '/'])).map(({ name }) => name)).toEqual(names);
  expect((await ffs.run(['cat', 'store', '/\x1b]0;x\n'])).stderr).toMatch(
    /^ffs: "\/\\u001b]0;x\\n": no such file[ -~]*\n$/,
  );
  expect((await ffs.run(['\x1b[2J'])).stderr).toMatch(/unknown command '\\u001b\[2J'/);
});

test('cat gives a range, and ends quietly when its reader does', async () => {
  const { ffs } = await newVolume();
  const content = seededBytes(1, 8 * MIB);
  await ffs.ok(['put', 'store', '-', '/file'], { input: content });
  const range = await ffs.ok(['cat', 'store', '/file', '--offset', '1M', '--length', '10']);
  expect(range.bytes).toEqual(content.subarray(MIB, MIB + 10));
  const piped = await ffs.run(['cat', 'store', '/file'], { under: inShell('"$@" | head -c 1') });
  expect(piped).toMatchObject({ status: 0, stderr: '', bytes: content.subarray(0, 1) });
});

test('--at reads the past', async () => {
  const { ffs } = await newVolume();
  await ffs.ok(['put', 'store', '-', '/file'], { input: 'old' });
  const { time } = await ffs.json<{ time: string }>(['status', 'store']);
  await ffs.ok(['put', 'store', '-', '/file'], { input: 'new' });
  expect((await ffs.ok(['cat', 'store', '/file', '--at', time])).stdout).toBe('old');
  expect((await ffs.run(['ls', 'store', '--at', '2001-01-01'])).status).toBe(1);
});

test('status gives sizes and gains, and says that there is one copy', async () => {
  const { box, ffs } = await newVolume('--redundancy', '4+1');
  const random = seededBytes(1, MIB);
  await ffs.ok([
    'put',
    'store',
    writeTree(box.path('in'), { a: random, 'sub/b': random, text: 'words '.repeat(10_000) }),
    '/',
  ]);
  const status = await ffs.json<{ gains: { compressedBytes: number } }>(['status', 'store']);
  expect(status).toMatchObject({
    files: 3,
    logicalBytes: 2 * MIB + 60_000,
    redundancy: '4+1',
    pendingBytes: 0,
    conflicts: [],
    gains: { deduplicatedBytes: MIB },
  });
  expect(status.gains.compressedBytes).toBeGreaterThan(50_000);
  expect((await ffs.ok(['status', 'store'])).stdout).toMatch(
    /Logical size +2\.1 MiB\n.*No copy exists outside/s,
  );
});

test('a store that is not there is an error, and only init makes one', async () => {
  const box = newSandbox();
  const ffs = box.machine({ FFS_PASSWORD: PASSWORD });
  writeTree(box.root, { file: 'text' });
  const before = describeTree(box.root);
  for (const [command, ...args] of [['ls'], ['put', 'file', '/'], ['mkdir', '/a'], ['check']]) {
    const { status, stderr } = await ffs.run([command, 'unmounted/store', ...args]);
    expect([status, stderr]).toEqual([4, expect.stringContaining('unmounted/store')]);
  }
  expect(describeTree(box.root)).toEqual(before);
});

test('saved names work from anywhere, until wipe-local removes all that the machine keeps', async () => {
  const { box, ffs, store } = await newVolume('--name', 'vault');
  await ffs.ok(['mkdir', 'vault', '/a'], { cwd: box.folder('elsewhere') });
  await ffs.ok(['name', 'add', 'constructor', 'vault']);
  await ffs.ok(['name', 'remove', 'vault']);
  expect(await ffs.json(['name', 'list'])).toEqual([{ name: 'constructor', store }]);

  const kept = Object.entries(describeTree(ffs.home, { attributes: true })).filter(([path]) =>
    path.includes('/ffs'),
  );
  expect(kept.length).toBeGreaterThan(3);
  for (const [path, description] of kept) {
    expect(description).toMatch(/^folder 700 |^\w{64} 600 /);
    expect(path).not.toMatch(/store|ffs-test/);
  }
  await ffs.ok(['wipe-local']);
  expect(Object.keys(describeTree(ffs.home)).filter((path) => path.includes('/'))).toEqual([]);
  expect(await pathsIn(ffs)).toEqual(['/a']);
});

test('--no-trace leaves the home, XDG and temporary folders as they were', async () => {
  const box = newSandbox();
  const ffs = box.machine();
  writeTree(box.path('in'), { file: 'text' });
  const before = describeTree(ffs.home, { attributes: true });
  await ffs.init('store', ['--no-trace']);
  const commands = [
    ['put', 'in', '/'],
    ['mkdir', '/a'],
    ['mv', '/a', '/b'],
    ['rm', '-r', '/b'],
    ['ls'],
    ['cat', '/file'],
    ['get', '/', 'out'],
    ['thumbs'],
    ['status'],
    ['check'],
  ];
  for (const [command, ...args] of commands) await ffs.ok([command, 'store', ...args, '--no-trace']);
  expect((await ffs.run(['--no-trace', 'name', 'add', 'vault', 'store'])).status).toBe(2);
  expect(describeTree(ffs.home, { attributes: true })).toEqual(before);
});

test('the launcher works through a link, from another folder, and adds nothing to standard output', async () => {
  const box = newSandbox();
  fs.symlinkSync(`${REPOSITORY}/scripts/ffs`, box.path('my ffs'));
  const result = await box.machine().ok([], { under: () => ['./my ffs', '--version'] });
  expect(result.stdout).toBe(
    `${JSON.parse(fs.readFileSync(`${REPOSITORY}/package.json`, 'utf8')).version}\n`,
  );
});

test('bash completes commands, subcommands, options and their values', async () => {
  const lines = ['wi', 'name r', '--json put --exclude-f', 'init --format c'];
  const script = `eval "$("$@")"; for line in ${lines.map((line) => `'${line}'`).join(' ')}; do
    COMP_WORDS=(ffs $line); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _ffs; echo "\${COMPREPLY[*]}"; done`;
  const { stdout } = await newSandbox()
    .machine()
    .ok(['completion', 'bash'], { under: inShell(script) });
  expect(stdout).toBe('wipe-local\nremove\n--exclude-from\nclassic\n');
});

test('wipe-local spares what FFS did not put in its folders, and reaches through a linked one', async () => {
  const { box, ffs, store } = await newVolume();
  const env = { XDG_CONFIG_HOME: box.folder('config'), XDG_CACHE_HOME: box.folder('cache') };
  const linked = writeTree(box.path('dotfiles'), { password: 'the only copy' });
  fs.symlinkSync(linked, box.path('config/ffs'));
  fs.cpSync(store, box.path('cache/ffs'), { recursive: true });
  await ffs.ok(['name', 'add', 'vault', store], { env });
  expect(fs.readdirSync(linked)).toContain('settings.json');

  const { stderr } = await ffs.ok(['wipe-local'], { env });
  expect(fs.readdirSync(box.path('config/ffs'))).toEqual(['password']);
  expect(describeTree(box.path('cache/ffs'))).toEqual(describeTree(store));
  expect(stderr).toMatch(/config\/ffs.* stays/);
});
