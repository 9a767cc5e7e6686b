import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { MIB, seededBytes, storedBytes } from '../support/index.ts';
import { errnoOf, type Mounted, MountLab, seededRandom, shell } from './support.ts';
import { renameWith, seek, targetOf } from './system-calls.ts';

const lab = new MountLab();
const GIB = 1024 * MIB;
let store: string;
let mount: Mounted;
const afterRemount: [string, () => unknown][] = [];

beforeAll(async () => {
  store = await lab.store();
  mount = await lab.mount(store);
});
afterAll(() => lab.remove());

type Verify = () => unknown;

/** A case works in a folder of its own, and gives what must hold both now and after a remount. */
function durable(name: string, work: (at: (name?: string) => string) => Verify | Promise<Verify>): void {
  const folder = `case-${afterRemount.length}`;
  let verify: Verify = () => expect.fail('the case itself failed');
  test(name, async () => {
    fs.mkdirSync(join(mount.path, folder));
    verify = await work((name = '') => join(mount.path, folder, name));
    await verify();
  });
  afterRemount.push([name, () => verify()]);
}

const text = (path: string) => fs.readFileSync(path, 'utf8');

function readAt(descriptor: number, position: number, length: number): Buffer {
  const buffer = Buffer.alloc(length, 1);
  return buffer.subarray(0, fs.readSync(descriptor, buffer, 0, length, position));
}

durable('small files that many programs open at once are whole for each', (at) => {
  const sizes = Array.from({ length: 40 }, (_, index) => 1 + index * 1700);
  for (const size of sizes) fs.writeFileSync(at(`${size}`), seededBytes(size, size));
  const readers = [...sizes, ...sizes, ...sizes].sort((a, b) => a - b);
  return async () => {
    const read = await Promise.all(readers.map((size) => fs.promises.readFile(at(`${size}`))));
    expect(readers.filter((size, index) => !read[index].equals(seededBytes(size, size)))).toEqual([]);
  };
});

durable("a file's tail is read through a second descriptor before the writer closes", (at) => {
  const data = seededBytes('tail', 700_001);
  const writer = fs.openSync(at('file'), 'a');
  fs.writeSync(writer, data.subarray(0, 700_000));
  fs.writeSync(writer, data.subarray(700_000));
  const reader = fs.openSync(at('file'), 'r');
  expect(readAt(reader, 699_990, 100)).toEqual(data.subarray(699_990));
  fs.closeSync(reader);
  fs.closeSync(writer);
  return () => expect(fs.readFileSync(at('file')).equals(data)).toBe(true);
});

durable('scattered reads give the right pages, also after another descriptor has written over them', (at) => {
  const data = Buffer.from(seededBytes('scattered', MIB + 100));
  fs.writeFileSync(at('file'), data);
  const random = seededRandom(1);
  return () => {
    const reader = fs.openSync(at('file'), 'r');
    for (let step = 0; step < 200; step++) {
      const offset = random(data.length);
      expect(readAt(reader, offset, 3000).equals(data.subarray(offset, offset + 3000))).toBe(true);
      if (step % 20 !== 19) continue;
      const writer = fs.openSync(at('file'), step % 40 === 19 ? 'r+' : fs.constants.O_WRONLY);
      data.fill(random(256), offset, Math.min(offset + 9000, data.length));
      fs.writeSync(writer, data.subarray(offset, offset + 9000), 0, undefined, offset);
      expect(readAt(reader, offset, 9000).equals(data.subarray(offset, offset + 9000))).toBe(true);
      fs.closeSync(writer);
    }
    expect(fs.readFileSync(reader).equals(data)).toBe(true);
    fs.closeSync(reader);
  };
});

durable('a descriptor keeps its own file when that is moved or replaced', (at) => {
  fs.mkdirSync(at('other'));
  const [moved, replaced] = [fs.openSync(at('moved'), 'w+'), fs.openSync(at('replaced'), 'w+')];
  fs.writeSync(moved, 'one ');
  fs.writeSync(replaced, 'old ');
  fs.writeFileSync(at('new'), 'new');
  fs.renameSync(at('moved'), at('other/moved'));
  fs.renameSync(at('new'), at('replaced'));
  fs.writeSync(moved, 'two');
  fs.writeSync(replaced, 'still');
  expect(`${readAt(replaced, 0, 99)}`).toBe('old still');
  fs.closeSync(moved);
  fs.closeSync(replaced);
  return () => expect([text(at('other/moved')), text(at('replaced'))]).toEqual(['one two', 'new']);
});

durable('an open file is unlinked and its folder removed, with no placeholder', (at) => {
  fs.mkdirSync(at('folder'));
  const descriptor = fs.openSync(at('folder/file'), 'w+');
  fs.writeSync(descriptor, 'before ');
  fs.unlinkSync(at('folder/file'));
  expect(fs.readdirSync(at('folder'))).toEqual([]);
  fs.rmdirSync(at('folder'));
  fs.writeSync(descriptor, 'after!');
  fs.ftruncateSync(descriptor, 12);
  fs.fchmodSync(descriptor, 0o600);
  fs.fsyncSync(descriptor);
  expect(fs.fstatSync(descriptor)).toMatchObject({ size: 12, nlink: 0, mode: 0o100600 });
  expect(text(`/proc/self/fd/${descriptor}`)).toBe('before after');
  expect(`${readAt(descriptor, 0, 99)}`).toBe('before after');
  fs.closeSync(descriptor);
  return () => expect(fs.readdirSync(at())).toEqual([]);
});

durable('a folder cannot be renamed over a full one or into itself', (at) => {
  for (const folder of ['a/inner', 'b/inner']) fs.mkdirSync(at(folder), { recursive: true });
  expect(errnoOf(() => fs.renameSync(at('a'), at('b')))).toBe('ENOTEMPTY');
  expect(errnoOf(() => fs.renameSync(at('a'), at('a/inner/a')))).toBe('EINVAL');
  return () =>
    expect(fs.readdirSync(at(), { recursive: true }).sort()).toEqual(['a', 'a/inner', 'b', 'b/inner']);
});

durable('a folder that is made, renamed and deleted between two commits never comes back', async (at) => {
  await shell(at(), 'mkdir a; echo x > a/x; sync a/x; mv a b; rm -r b');
  return () => expect(fs.readdirSync(at())).toEqual([]);
});

durable('cp -p, touch and tar keep times to the microsecond', async (at) => {
  const times = [
    '1970-01-01 00:00:00.000000',
    '1969-07-20 20:17:40.250000',
    '2001-09-09 01:46:40.123456',
    '2040-02-29 12:00:00.999999',
  ];
  const outside = lab.folder();
  for (const [index, time] of times.entries()) {
    const script = `touch -d "$2" "$1/tar-$3"; cp -p "$1/tar-$3" cp-$3
      tar --format=posix -C "$1" -c tar-$3 | tar -x 2>/dev/null
      touch -a -d @5 touch-$3; touch -m -d "$2" touch-$3`;
    await shell(at(), script, outside, time, `${index}`);
  }
  return async () => {
    for (const [index, time] of times.entries()) {
      const shown = await shell(at(), `stat -c %y {cp,tar,touch}-${index} | uniq; stat -c %X touch-${index}`);
      expect(shown).toBe(`${time}000 +0000\n5`);
    }
  };
});

durable('names may have 255 bytes and no more', (at) => {
  const names = ['a'.repeat(255), '漢'.repeat(85)];
  for (const name of names) {
    fs.writeFileSync(at(name), name);
    expect(errnoOf(() => fs.writeFileSync(at(`${name}b`), ''))).toBe('ENAMETOOLONG');
    expect(errnoOf(() => fs.renameSync(at(name), at(`${name}b`)))).toBe('ENAMETOOLONG');
  }
  return () => expect(fs.readdirSync(at()).map((name) => text(at(name)))).toEqual(names);
});

durable('names, targets and attribute names may be any bytes', async (at) => {
  const script = `for bytes in '\\376' '\\377' '\\360\\237\\230' '\\355\\262\\200' '\\357\\277\\275'; do
    name=$(printf "$bytes"); mkdir "$name"; ln -s "$name" "$name/l"; mv "$name/l" "$name/$name"
    setfattr -n "user.$name" -v value "$name"
  done`;
  const show = 'export LC_ALL=C; (stat -c %N */*; getfattr -d *) | cat -v';
  const plain = lab.folder();
  for (const folder of [at(), plain]) await shell(folder, script);
  expect(await shell(plain, show)).toContain('user.M-^?="value"');
  return async () => expect(await shell(at(), show)).toBe(await shell(plain, show));
});

durable('pipes, sockets and devices are kept, and a pipe carries data', async (at) => {
  const server = createServer().listen(at('socket'));
  await once(server, 'listening');
  fs.linkSync(at('socket'), at('kept'));
  await new Promise((closed) => server.close(closed));
  // Any user may make the character device 0, 0.
  const [major, minor] = process.getuid?.() === 0 ? [259, 70_000] : [0, 0];
  await shell(at(), `mkfifo -m 640 pipe; mknod -m 600 device c ${major} ${minor}; chmod 700 kept`);
  return async () => {
    expect(await shell(at(), 'stat -c %A *; find . -type p')).toBe(
      'crw-------\nsrwx------\nprw-r-----\n./pipe',
    );
    expect(await shell(at(), 'stat -c "%t %T" device')).toBe(`${major.toString(16)} ${minor.toString(16)}`);
    expect(await shell(at(), 'echo through > pipe & cat pipe')).toBe('through');
  };
});

test('a pipe, a file and a symbolic link stay what they were for a program that reached them before they went', async () => {
  const O_PATH = 0o10000000;
  const at = (name: string) => join(mount.path, `gone-${name}`);
  await shell(mount.path, 'mkfifo gone-pipe; printf 12345 > gone-file; ln -s target gone-link');
  const names = ['pipe', 'file', 'link'];
  const [pipe, file, link] = names.map((name) => fs.openSync(at(name), O_PATH | fs.constants.O_NOFOLLOW));
  for (const name of names) fs.unlinkSync(at(name));
  try {
    expect([fs.fstatSync(pipe).isFIFO(), fs.fstatSync(file).size, targetOf(link)]).toEqual([
      true,
      5,
      'target',
    ]);
  } finally {
    for (const descriptor of [pipe, file, link]) fs.closeSync(descriptor);
  }
});

durable('odd names stay apart', (at) => {
  const names = ['e\u0301', '\u00e9', '\ufeffx', '\ufffd', 'x', 'new\nline'].sort();
  for (const name of names) fs.writeFileSync(at(name), name);
  return () =>
    expect(
      fs
        .readdirSync(at())
        .sort()
        .map((name) => text(at(name))),
    ).toEqual(names);
});

durable('a sparse file of 10 GiB takes no room', async (at) => {
  await shell(
    at(),
    'truncate -s 10G sparse; printf x | dd of=sparse bs=1 seek=5G conv=notrunc,fsync status=none',
  );
  await mount.machine.ok(['sync', mount.path]);
  return () => {
    const descriptor = fs.openSync(at('sparse'), 'r');
    expect(fs.fstatSync(descriptor).size).toBe(10 * GIB);
    expect([...readAt(descriptor, 5 * GIB - 1, 3)]).toEqual([0, 120, 0]);
    expect([...readAt(descriptor, 10 * GIB - 2, 5)]).toEqual([0, 0]);
    fs.closeSync(descriptor);
    expect(storedBytes(store)).toBeLessThan(8 * MIB);
  };
});

durable('fallocate extends and punches, and du and lseek see the holes', async (at) => {
  const data = Buffer.alloc(4 * MIB).fill(seededBytes('punched', 3 * MIB), 0, 3 * MIB);
  fs.writeFileSync(at('file'), data.subarray(0, 3 * MIB));
  await shell(at(), 'fallocate -l 4M file; fallocate -n -l 9M file; fallocate -p -o 4K -l 2M file');
  data.fill(0, 4096, 2 * MIB + 4096);
  return async () => {
    const file = fs.openSync(at('file'), 'r');
    const found = [seek(file, 0, 'HOLE'), seek(file, 4096, 'DATA'), seek(file, 2.5 * MIB, 'HOLE')];
    const beyond = [seek(file, 3 * MIB, 'DATA'), seek(file, 4 * MIB, 'HOLE')];
    fs.closeSync(file);
    expect([...found, ...beyond]).toEqual([4096, 2 * MIB + 4096, 3 * MIB, 'ENXIO', 'ENXIO']);
    expect(await shell(at(), 'du -k file')).toBe('1024\tfile');
    expect(fs.readFileSync(at('file')).equals(data)).toBe(true);
  };
});

durable("renameat2 exchanges and refuses to replace, and folders' link counts follow", (at) => {
  for (const folder of ['a/one', 'a/two', 'b']) fs.mkdirSync(at(folder), { recursive: true });
  fs.writeFileSync(at('a/one/inner'), 'inner');
  fs.writeFileSync(at('file'), 'file');
  expect(renameWith('WHITEOUT', at('file'), at('b/file'))).toBe('EINVAL');
  expect(renameWith('NOREPLACE', at('file'), at('a/one/inner'))).toBe('EEXIST');
  expect(renameWith('NOREPLACE', at('file'), at('b/file'))).toBe(0);
  expect(renameWith('EXCHANGE', at('b/file'), at('a/one'))).toBe(0);
  return () => {
    expect([text(at('a/one')), text(at('b/file/inner'))]).toEqual(['file', 'inner']);
    expect(['', 'a', 'b', 'a/two'].map((name) => fs.statSync(at(name)).nlink)).toEqual([4, 3, 3, 2]);
  };
});

durable('a file that is shrunk and extended has zeros, not its old bytes', async (at) => {
  const data = seededBytes('shrunk', 600_000);
  fs.writeFileSync(at('file'), data, { flush: true });
  fs.truncateSync(at('file'), 1000);
  fs.truncateSync(at('file'), 600_000);
  return () => expect(fs.readFileSync(at('file')).equals(Buffer.from(data).fill(0, 1000))).toBe(true);
});

durable('extended attributes are set, listed, copied and removed', async (at) => {
  await shell(
    at(),
    `touch file; setfattr -n user.binary -v 0x00ff00 file; setfattr -n user.empty file
     setfattr -n user.gone -v 1 file; setfattr -x user.gone file; cp --preserve=xattr file copy`,
  );
  await expect(shell(at(), 'getfattr -n user.gone file')).rejects.toThrow('No such attribute');
  await expect(shell(at(), 'setfattr -x user.gone file')).rejects.toThrow('No such attribute');
  await expect(shell(at(), 'setfattr -n other.name file')).rejects.toThrow('not supported');
  return async () =>
    expect(await shell(at(), 'getfattr -d -e hex copy')).toMatch(
      /^# file: copy\nuser.binary=0x00ff00\nuser.empty(=0x)?$/,
    );
});

durable('inode numbers are distinct, and survive renames, edits and remounts', (at) => {
  const names = Array.from({ length: 1500 }, (_, index) => `file-${index}`);
  for (const name of names) fs.writeFileSync(at(name), '');
  const inodes = () => names.map((name) => fs.statSync(at(name)).ino);
  const before = inodes();
  expect(new Set(before).size).toBe(names.length);
  fs.appendFileSync(at(names[0]), 'edited');
  fs.renameSync(at(names[0]), at('renamed'));
  names[0] = 'renamed';
  return () => {
    expect(inodes()).toEqual(before);
    expect(fs.readdirSync(at()).sort()).toEqual([...names].sort());
  };
});

durable('a folder that is emptied while it is being listed skips nothing', (at) => {
  for (let index = 0; index < 1500; index++) fs.writeFileSync(at(`a-rather-long-name-${index}`), '');
  const listing = fs.opendirSync(at());
  for (let entry = listing.readSync(); entry; entry = listing.readSync()) fs.unlinkSync(at(entry.name));
  listing.closeSync();
  return () => expect(fs.readdirSync(at())).toEqual([]);
});

durable('programs run from it, and a change of owner takes set-user-ID away', async (at) => {
  await shell(
    at(),
    'cp /bin/echo echo; chmod 4755 echo; chown "$(id -u)" echo; mkdir -m 2775 group; mkdir group/sub',
  );
  return async () => {
    expect(await shell(at(), './echo hello; stat -c %a echo')).toBe('hello\n755');
    expect(fs.statSync(at('group/sub')).mode & 0o2000).toBe(0o2000);
  };
});

test('statfs tells the room of the store', async () => {
  const [ours, theirs] = [fs.statfsSync(mount.path), fs.statfsSync(store)];
  expect(ours.blocks * ours.bsize).toBe(theirs.blocks * theirs.bsize);
  expect(await shell(mount.path, 'stat -f -c %l .')).toBe('255');
});

describe('after a remount with no local state', () => {
  beforeAll(async () => {
    mount = await lab.remount(store, mount);
  });
  for (const [name, verify] of afterRemount) test(name, verify);
});
