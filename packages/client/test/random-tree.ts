import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { nameFromBytes } from '@ffs/core';
import type { Random } from '@ffs/core/testing';
import { exact } from '../src/node/files/paths.ts';
import { systemCalls } from '../src/node/files/system-calls.ts';
import { accessListFromText } from '../src/transfer/tar/access-lists.ts';

const NAMES = ['a', 'A', 'b c', 'caf\udce9', 'caf\udce8', 'é', 'new\nline', '\udcff'.repeat(120)];
const MIB = 1024 * 1024;

function pathsBelow(folder: string): string[] {
  return fs.readdirSync(exact(folder), 'buffer').flatMap((name) => {
    const path = `${folder}/${nameFromBytes(name)}`;
    return [path, ...(fs.lstatSync(exact(path)).isDirectory() ? pathsBelow(path) : [])];
  });
}

/** All that a backup must keep of a tree, as the system and `getfattr` tell it. */
export function everythingIn(top: string, { sockets = true } = {}) {
  const firstNames = new Map<number, string>();
  const entries = [top, ...pathsBelow(top).sort()].flatMap((path) => {
    const stat = fs.lstatSync(exact(path));
    if (stat.isSocket() && !sockets) return [];
    const name = JSON.stringify(path.slice(top.length));
    if (!firstNames.has(stat.ino)) firstNames.set(stat.ino, name);
    let content = '';
    if (stat.isFile())
      content = createHash('md5')
        .update(fs.readFileSync(exact(path)))
        .digest('hex');
    if (stat.isSymbolicLink()) content = fs.readlinkSync(exact(path), 'hex');
    const { mode, uid, gid, rdev, mtimeMs } = stat;
    // A file that the system has dated may differ by less than a millisecond.
    const time = mtimeMs < 1e12 ? mtimeMs.toFixed(3) : Math.round((mtimeMs + 500) / 1000);
    return [[name, mode.toString(8), uid, gid, rdev, time, firstNames.get(stat.ino), content].join(' ')];
  });
  const find = `. ${sockets ? '' : '! -type s '}-exec getfattr -hd -m- -ehex {} +`;
  const dump = execFileSync('find', find.split(' '), { cwd: top, encoding: 'latin1' });
  return {
    entries,
    extended: dump
      .split('\n\n')
      .map((file) => file.split('\n').sort().join(' '))
      .sort(),
  };
}

/** One change of any kind. False if the system refuses it, as in a read-only folder. */
export function changeAtRandom(top: string, random: Random): boolean {
  const isRoot = process.geteuid?.() === 0;
  const system = systemCalls();
  if (!system) throw new Error('koffi does not load.');
  const all = pathsBelow(top).sort();
  const where = (test: (stat: fs.Stats) => boolean) => all.filter((path) => test(fs.lstatSync(exact(path))));
  const fresh = `${random.pick([top, ...where((stat) => stat.isDirectory())])}/${random.pick(NAMES)}`;
  const plain = random.pick([top, ...where((stat) => stat.isFile() || stat.isDirectory())]);
  const [any, file] = [all, where((stat) => stat.isFile())].map((paths) =>
    paths.length > 0 ? random.pick(paths) : `${top}/absent`,
  );
  const clear = () => {
    fs.rmSync(exact(fresh), { recursive: true, force: true });
    return exact(fresh);
  };
  const keepingTime = (path: string, change: () => void) => {
    const { atimeMs, mtimeMs } = fs.statSync(exact(path));
    change();
    fs.utimesSync(exact(path), String(atimeMs / 1000), String((mtimeMs + 0.0002) / 1000));
  };
  const writeAt = (path: string, position: number) => {
    const descriptor = fs.openSync(exact(path), 'r+');
    fs.writeSync(descriptor, random.bytes(1), 0, 1, position);
    fs.closeSync(descriptor);
  };
  const list = () =>
    accessListFromText(`user::rwx,user:${random.below(3) + 7}:r--,group::r--,mask::r-x,other::---`);
  const setTime = () => fs.lutimesSync(exact(any), '0', random.pick(['1000', '-86400.5', '999999.123456']));
  const write = () => fs.writeFileSync(clear(), random.bytes(random.pick([0, 5, 5, 600, 300_000])));
  const changes = [
    write,
    write,
    write,
    () => fs.mkdirSync(exact(fresh)),
    () => fs.mkdirSync(exact(fresh)),
    () => fs.mkdirSync(clear()),
    () => fs.symlinkSync(exact(random.pick(NAMES)), clear()),
    () => fs.linkSync(exact(any), clear()),
    () => fs.linkSync(exact(file), clear()),
    () => clear() && system.makePipe(fresh, 0o644),
    () => clear() && system.makeNode(fresh, 0o140644, 0n),
    () => fs.renameSync(exact(any), exact(fresh)),
    () => fs.rmSync(exact(any), { recursive: true }),
    () => keepingTime(file, () => writeAt(file, random.below(fs.statSync(exact(file)).size))),
    () =>
      keepingTime(file, () => {
        const bytes = fs.readFileSync(exact(file));
        fs.rmSync(exact(file));
        fs.writeFileSync(exact(file), random.pick([bytes, random.bytes(Math.min(bytes.length, MIB))]));
      }),
    () => {
      fs.truncateSync(exact(file), random.pick([3, 3 * MIB]));
      writeAt(file, random.pick([0, 2 * MIB + 1]));
    },
    setTime,
    () => fs.chmodSync(exact(plain), random.pick([0o500, 0o700, 0o755, 0o2750, 0o4711, 0o1777])),
    () => system.setAttribute(plain, random.pick(['user.a', 'user.\udcfe=%']), random.bytes(random.below(4))),
    () => system.setAttribute(plain, random.pick(system.attributeNames(plain)) ?? 'user.a', undefined),
    () => system.setAttribute(plain, `system.posix_acl_${random.pick(['access', 'default'])}`, list()),
    ...(isRoot
      ? [
          () => fs.lchownSync(exact(any), random.below(3), 3_000_000 + random.below(2)),
          () =>
            clear() &&
            system.makeNode(fresh, random.pick([0o20600, 0o60600]), BigInt(0xfff000 + random.below(2))),
          () => system.setAttribute(plain, 'trusted.t', random.bytes(2)),
          () =>
            system.setAttribute(
              file,
              'security.capability',
              Buffer.from(`0000000200200000${'0'.repeat(24)}`, 'hex'),
            ),
        ]
      : []),
  ];
  try {
    random.pick(changes)();
    return true;
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).syscall) throw error;
    return false;
  }
}
