import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Random } from '@ffs/core/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { get, getTar, inspectSource, put, putTar, Tally } from '../src/index.ts';
import { systemCalls } from '../src/node/files/system-calls.ts';
import { nodeFiles } from '../src/node/index.ts';
import { volumeAndFolder } from './local-disk.ts';
import { changeAtRandom, everythingIn } from './random-tree.ts';

const NOBODY = 65534;
const TIB = 2 ** 40;
const isRoot = process.getuid?.() === 0;
const SEEDS = Array.from({ length: Number(process.env.FFS_TREE_SEEDS ?? 3) }, (_, seed) => seed + 1);
const MIRROR = { overwrite: true, delete: true, keepOwners: true, trusted: true };
/** Longer than a step of the disk's clock, so that a file's ctime vouches for it. */
const settle = () => sleep(30);

function becomeOrdinary(folder: string): void {
  if (!isRoot) return;
  systemCalls();
  fs.chownSync(folder, NOBODY, NOBODY);
  process.setegid?.(NOBODY);
  process.seteuid?.(NOBODY);
  onTestFinished(() => {
    process.seteuid?.(0);
    process.setegid?.(0);
  });
}

describe.each([...(isRoot ? ['root'] : []), 'an ordinary user'])('as %s', (user) => {
  test.each(SEEDS)('any tree, changed in any way between runs, restores equal (seed %i)', async (seed) => {
    const { volume, at } = await volumeAndFolder();
    onTestFinished(() => void execFileSync('chmod', ['-R', 'u+rwX', at()]));
    if (user !== 'root') becomeOrdinary(at());
    const random = new Random(seed);
    const change = (folder: string, count: number) => {
      for (let done = 0; done < count; ) done += +changeAtRandom(at(folder), random);
    };
    const quietly = async (work: (tally: Tally) => Promise<void>) => {
      const notices: string[] = [];
      const tally = new Tally({ onNotice: (notice) => notices.push(notice) });
      await work(tally);
      expect(notices.filter((notice) => !/socket|later-edit/.test(notice))).toEqual([]);
      const { added, replaced, updated, deleted, directories } = tally.counts;
      return added + replaced + updated + deleted + directories;
    };
    const store = async (tally: Tally) =>
      put(volume, await inspectSource(nodeFiles, at('in')), '/in', tally, { delete: true });
    const fetch = (path: string, target: string) =>
      quietly((tally) => get(volume, path, nodeFiles, at(target), tally, MIRROR));
    fs.mkdirSync(at('in'));
    for (let round = 0; round < 4; round++) {
      change('in', round === 0 ? 60 : 12);
      // An empty source is refused.
      const { mode } = fs.statSync(at('in'));
      fs.chmodSync(at('in'), 0o700);
      fs.writeFileSync(at('in/kept'), '', { flag: fs.existsSync(at('in/kept')) ? 'r' : 'w' });
      fs.chmodSync(at('in'), mode);
      if (random.below(3) > 0) await settle();
      await quietly(store);
      expect(await quietly(store)).toBe(0);
      const expected = everythingIn(at('in'));
      if (round > 0) change('out', 8);
      await fetch('/in', 'out');
      expect(everythingIn(at('out'))).toEqual(expected);
      expect(await fetch('/in', 'out')).toBe(0);

      const tar = getTar(volume, '/', new Tally(), { include: ['/in'], trusted: true });
      await quietly((tally) => putTar(volume, tar, '/unpacked', tally, { delete: true }));
    }
    await fetch('/in', 'fresh');
    expect(everythingIn(at('fresh'))).toEqual(everythingIn(at('in')));
    await fetch('/unpacked/in', 'unpacked');
    expect(everythingIn(at('unpacked'))).toEqual(everythingIn(at('in'), { sockets: false }));
  });
});

test('an unchanged file is not read, but one that a renamed folder has brought is', async () => {
  const { at, putLocal, stored } = await volumeAndFolder();
  for (const name of ['in', 'other']) fs.mkdirSync(at(name));
  for (const name of ['in', 'other']) fs.writeFileSync(at(`${name}/a`), name[0]);
  for (const name of ['in', 'other']) fs.utimesSync(at(`${name}/a`), 1000, 1000);
  await settle();
  await putLocal('in');
  const open = vi.spyOn(nodeFiles, 'open');
  onTestFinished(() => open.mockRestore());
  expect([await putLocal('in'), open.mock.calls]).toMatchObject([{ unchanged: 1 }, []]);
  fs.renameSync(at('in'), at('old'));
  fs.renameSync(at('other'), at('in'));
  await putLocal('in');
  expect(String(await stored('/a'))).toBe('o');
});

test('a large file that was only touched is read once more, and not at every put', async () => {
  const { at, putLocal } = await volumeAndFolder();
  fs.writeFileSync(at('a'), 'start');
  fs.truncateSync(at('a'), 64 * 1024 * 1024);
  await putLocal();
  fs.chmodSync(at('a'), fs.statSync(at('a')).mode);
  await settle();
  const open = vi.spyOn(nodeFiles, 'open');
  onTestFinished(() => open.mockRestore());
  for (const _ of [1, 2]) expect(await putLocal()).toMatchObject({ unchanged: 1 });
  expect(open).toHaveBeenCalledOnce();
});

test('a file that has more than its size says is stored whole', async () => {
  const { volume, stored } = await volumeAndFolder();
  await put(volume, await inspectSource(nodeFiles, '/proc/version'), '/', new Tally());
  expect(String(await stored('/version'))).toBe(fs.readFileSync('/proc/version', 'utf8'));
});

test('the holes of a file of 1 TiB are not read, compared or written', async () => {
  const { volume, at, putLocal } = await volumeAndFolder();
  const writeByte = (path: string, position: number) => {
    const descriptor = fs.openSync(path, fs.existsSync(path) ? 'r+' : 'w');
    fs.writeSync(descriptor, 'x', position);
    fs.ftruncateSync(descriptor, TIB);
    fs.futimesSync(descriptor, 1000, 1000);
    fs.closeSync(descriptor);
  };
  const fetch = async (checksum = false) => {
    const tally = new Tally();
    await get(volume, '/disk', nodeFiles, at('copy'), tally, { overwrite: true, checksum });
    return tally.counts;
  };
  writeByte(at('disk'), TIB / 2 + 1);
  await putLocal('disk');
  await fetch();
  for (const checksum of [false, true]) {
    expect(await fetch(checksum)).toMatchObject({ unchanged: 1 });
    writeByte(at('copy'), TIB / 4);
    expect(await fetch(checksum)).toMatchObject({ replaced: 1 });
  }
  const { size, blocks } = fs.statSync(at('copy'));
  const bytes = Buffer.alloc(3, 1);
  const descriptor = fs.openSync(at('copy'), 'r');
  fs.readSync(descriptor, bytes, 0, 3, TIB / 2);
  fs.closeSync(descriptor);
  expect([size, String(bytes), blocks < 8192]).toEqual([TIB, '\0x\0', true]);
  writeByte(at('disk'), TIB - 1);
  expect(await putLocal('disk')).toMatchObject({ replaced: 1 });
});

test('what an ordinary user may not restore is named, and the contents stay', async () => {
  const { volume, at } = await volumeAndFolder();
  await volume.writeFile('/file', Buffer.from('text'), { mode: 0o444 });
  for (const name of ['trusted.a', 'user.b'])
    await volume.setExtendedAttribute('/file', name, Buffer.from('v'));
  await volume.makeSpecial?.('/null', { type: 'character-device', major: 1, minor: 3 });
  becomeOrdinary(at());
  const [onNotice, onFailure] = [vi.fn(), vi.fn()];
  await get(volume, '/', nodeFiles, at(), new Tally({ onNotice, onFailure }), { trusted: true });
  expect(onNotice).toHaveBeenCalledExactlyOnceWith('attributes-not-kept', at('file'));
  expect(onFailure).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ code: 'EPERM' }), '/null');
  expect([fs.readdirSync(at()), fs.readFileSync(at('file'), 'utf8')]).toEqual([['file'], 'text']);
  expect(systemCalls()?.attributeNames(at('file'))).toEqual(['user.b']);
});

test('a share gives no device, and no attribute that grants rights', async () => {
  const { volume, at } = await volumeAndFolder();
  await volume.writeFile('/file', Buffer.from('text'));
  for (const name of ['trusted.a', 'user.b'])
    await volume.setExtendedAttribute('/file', name, Buffer.from('v'));
  await volume.makeSpecial?.('/null', { type: 'character-device', major: 1, minor: 3 });
  const tally = new Tally({ onFailure() {} });
  await get(volume, '/', nodeFiles, at(), tally, { trusted: false });
  expect([tally.counts.failed, fs.readdirSync(at())]).toEqual([1, ['file']]);
  expect(systemCalls()?.attributeNames(at('file'))).toEqual(['user.b']);
});

describe('with an attribute that cannot be read', () => {
  async function prepare(code: string, call: 'attribute' | 'attributeNames' = 'attribute') {
    const { volume, at } = await volumeAndFolder();
    const system = systemCalls() ?? expect.unreachable();
    fs.mkdirSync(at('in'));
    fs.writeFileSync(at('in/file'), 'text');
    const setAll = (value: string) => {
      for (const path of ['in', 'in/file'])
        for (const name of ['user.good', 'user.bad']) system.setAttribute(at(path), name, Buffer.from(value));
    };
    const store = async () => {
      const told: string[] = [];
      const onFailure = (error: Error) => told.push(error.message);
      const tally = new Tally({ onFailure, onNotice: (notice) => told.push(notice) });
      await put(volume, await inspectSource(nodeFiles, at('in')), '/in', tally);
      return told;
    };
    const stored = async (path: string) =>
      [...(await volume.extendedAttributes(path))]
        .map(([name, value]) => `${name}=${Buffer.from(value)}`)
        .sort();
    setAll('1');
    await store();
    setAll('2');
    const real = system[call].bind(system);
    const spy = vi.spyOn(system, call).mockImplementation(((path: string, name = 'user.bad') => {
      if (name === 'user.bad') throw Object.assign(new Error(code), { code, errno: -1, syscall: call });
      return real(path, name);
    }) as never);
    onTestFinished(() => spy.mockRestore());
    return { volume, at, store, stored, spy };
  }

  test.each(['EACCES', 'ENOTSUP', 'EIO'])('put names it after %s, and stores the others', async (code) => {
    const { at, store, stored } = await prepare(code);
    const told = Array(2).fill(expect.stringContaining(`"user.bad" cannot be read (${code})`));
    expect(await store()).toEqual(told);
    for (const path of ['/in', '/in/file']) expect(await stored(path)).toEqual(['user.bad=1', 'user.good=2']);
    fs.writeFileSync(at('in/file'), 'other text');
    expect([await store(), await stored('/in/file')]).toEqual([told, ['user.bad=1', 'user.good=2']]);
  });

  test.each([
    ['ENODATA', 'attribute', []],
    ['ENOENT', 'attribute', Array(2).fill('attributes-not-kept')],
    ['EACCES', 'attributeNames', Array(2).fill(expect.stringContaining('attributes cannot be read'))],
  ] as const)('put after %s from %s', async (code, call, told) => {
    expect(await (await prepare(code, call)).store()).toEqual(told);
  });

  test('get removes it if it is not stored', async () => {
    const { volume, at, spy } = await prepare('ENOTSUP');
    for (const name of ['user.good', 'user.bad'])
      await volume.setExtendedAttribute('/in/file', name, undefined);
    await get(volume, '/in', nodeFiles, at('in'), new Tally(), MIRROR);
    spy.mockRestore();
    expect(systemCalls()?.attributeNames(at('in/file'))).toEqual([]);
  });
});

test('a file that an ordinary user may not read is one failure, with its attributes', async () => {
  const { volume, at } = await volumeAndFolder();
  fs.writeFileSync(at('file'), 'text');
  systemCalls()?.setAttribute(at('file'), 'user.a', Buffer.from('v'));
  fs.chmodSync(at('file'), 0);
  becomeOrdinary(at());
  const onFailure = vi.fn();
  await put(volume, await inspectSource(nodeFiles, at()), '/', new Tally({ onFailure }));
  expect(onFailure).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ code: 'EACCES' }), at('file'));
});
