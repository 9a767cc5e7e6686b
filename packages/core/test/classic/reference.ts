/** A second implementation of the classic format, on pngjs and node:crypto. It shares no code with src. */
import assert from 'node:assert/strict';
import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { PNG } from 'pngjs';

export interface RawInode {
  number: number;
  length: number;
  isDirectory: boolean;
  /** Created, accessed and modified. */
  times?: number[];
  images: string[];
}

function keyOf(password: string, salt: Buffer): Buffer {
  return Buffer.from(hkdfSync('sha256', password, salt, '', 16));
}

function shapeOf(bytes: number): { width: number; height: number } {
  const pixels = Math.ceil(bytes / 6);
  const width = Math.ceil(Math.sqrt(pixels));
  return { width, height: Math.ceil(pixels / width) };
}

/** Throws at any departure from the format. */
export function decodeImage(file: Uint8Array, password: string): Buffer {
  const png = PNG.sync.read(Buffer.from(file), { skipRescale: true });
  assert.deepEqual([png.depth, png.colorType, png.interlace], [16, 2, false]);
  const samples = Buffer.alloc(png.width * png.height * 6);
  for (let i = 0; i < samples.length / 2; i++) samples.writeUInt16BE(png.data[i + Math.floor(i / 3)], i * 2);
  const end = 4 + samples.readUInt32BE(0);
  assert.deepEqual({ width: png.width, height: png.height }, shapeOf(end));
  const decipher = createDecipheriv(
    'aes-128-gcm',
    keyOf(password, samples.subarray(4, 68)),
    samples.subarray(68, 80),
  );
  decipher.setAuthTag(samples.subarray(end - 16, end));
  const plain = Buffer.concat([decipher.update(samples.subarray(80, end - 16)), decipher.final()]);
  assert.equal(plain.toString('latin1', 0, 4), 'FFS\x01');
  assert.ok(plain.readBigUInt64LE(4) > 1e12 && plain.readBigUInt64LE(4) < 1e13);
  assert.equal(plain.readUInt32LE(12), plain.length - 16);
  return plain.subarray(16);
}

export function encodeImage(
  data: Uint8Array,
  password: string,
  { time = Date.now(), version = 1 } = {},
): Buffer {
  const header = Buffer.from([70, 70, 83, version, ...Buffer.alloc(12)]);
  header.writeBigUInt64LE(BigInt(time), 4);
  header.writeUInt32LE(data.length, 12);
  const [salt, iv] = [randomBytes(64), randomBytes(12)];
  const cipher = createCipheriv('aes-128-gcm', keyOf(password, salt), iv);
  const body = Buffer.concat([
    salt,
    iv,
    cipher.update(header),
    cipher.update(data),
    cipher.final(),
    cipher.getAuthTag(),
  ]);
  const { width, height } = shapeOf(4 + body.length);
  const samples = Buffer.allocUnsafeSlow(width * height * 6);
  samples.set(Buffer.concat([be32(body.length), body, randomBytes(samples.length - body.length - 4)]));
  const png = Object.assign(new PNG({ width, height }), { data: samples.swap16() });
  return PNG.sync.write(png, { bitDepth: 16, colorType: 2, inputColorType: 2, inputHasAlpha: false });
}

export function be32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

export function tableBytes(inodes: RawInode[]): Buffer {
  const records = inodes.flatMap(({ number, length, isDirectory, times = [1, 2, 3], images }) => [
    be32(number),
    be32(length),
    Buffer.of(Number(isDirectory)),
    ...times.flatMap((time) => [be32(Math.floor(time / 2 ** 32)), be32(time % 2 ** 32)]),
    be32(images.length),
    ...images.map((id) => Buffer.from(`${id}\0`)),
  ]);
  return Buffer.concat([Buffer.from('ind'), be32(inodes.length), ...records]);
}

export function directoryBytes(entries: [name: string | Uint8Array, inode: number][]): Buffer {
  const records = entries.flatMap(([name, inode]) => [be32(inode), Buffer.from(name), Buffer.of(0)]);
  return Buffer.concat([Buffer.from('dir'), be32(entries.length), ...records]);
}

function cursor(bytes: Buffer) {
  let at = 3;
  const take = (length: number) => {
    at += length;
    return bytes.subarray(at - length, at);
  };
  return {
    take,
    int: () => take(4).readUInt32BE(),
    text: () => take(bytes.indexOf(0, at) - at + 1).subarray(0, -1),
  };
}

export function readTable(bytes: Buffer): RawInode[] {
  const { take, int, text } = cursor(bytes);
  const inodes = Array.from({ length: int() }, () => ({
    number: int(),
    length: int(),
    isDirectory: take(1)[0] === 1,
    times: [0, 1, 2].map(() => Number(take(8).readBigUInt64BE())),
    images: Array.from({ length: int() }, () => text().toString()),
  }));
  assert.deepEqual(tableBytes(inodes), bytes);
  return inodes;
}

/** Every path with its bytes, or `folder`. Each inode must have exactly one name. */
export function readVolume(imageOf: (id: string) => Uint8Array, password: string, tableId = 'i') {
  const inodes = new Map(
    readTable(decodeImage(imageOf(tableId), password)).map((inode) => [inode.number, inode]),
  );
  const tree: Record<string, Buffer | 'folder'> = {};
  const visit = (number: number, path: string) => {
    const inode = inodes.get(number);
    assert.ok(inode && inodes.delete(number));
    const data = Buffer.concat(inode.images.map((id) => decodeImage(imageOf(id), password)));
    if (path) tree[path] = inode.isDirectory ? 'folder' : data;
    if (inode.images.length === 0) return;
    assert.equal(inode.length, inode.isDirectory ? 0 : data.length);
    if (!inode.isDirectory) return;
    const { int, text } = cursor(data);
    const entries = Array.from({ length: int() }, () => ({ child: int(), name: text() }));
    const sorted = entries.toSorted((a, b) => Buffer.compare(a.name, b.name));
    assert.ok(entries.length > 0);
    assert.deepEqual(directoryBytes(sorted.map(({ name, child }) => [name, child])), data);
    for (const { name, child } of entries) visit(child, `${path}/${name}`);
  };
  visit(0, '');
  assert.equal(inodes.size, 0);
  return tree;
}
