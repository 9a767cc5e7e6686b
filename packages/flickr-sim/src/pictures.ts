import { open } from 'node:fs/promises';
import { crc32, deflateSync } from 'node:zlib';

export interface Picture {
  format: 'png' | 'jpg' | 'gif';
  width: number;
  height: number;
}

const PNG_SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
const HEAD_BYTES = 128 * 1024;

/** The kind and size of the picture in a file, judged by its header alone. */
export async function recognise(file: string): Promise<Picture | undefined> {
  const handle = await open(file);
  const { buffer, bytesRead } = await handle
    .read(Buffer.allocUnsafe(HEAD_BYTES), 0, HEAD_BYTES, 0)
    .finally(() => handle.close());
  const head = buffer.subarray(0, bytesRead);
  if (head.length < 24) return undefined;
  if (head.subarray(0, 8).equals(PNG_SIGNATURE)) {
    return { format: 'png', width: head.readUInt32BE(16), height: head.readUInt32BE(20) };
  }
  if (head.toString('latin1', 0, 4) === 'GIF8') {
    return { format: 'gif', width: head.readUInt16LE(6), height: head.readUInt16LE(8) };
  }
  return head.readUInt16BE(0) === 0xffd8 ? jpegFrame(head) : undefined;
}

function jpegFrame(head: Buffer): Picture | undefined {
  for (let at = 2; at + 9 <= head.length; at += 2 + head.readUInt16BE(at + 2)) {
    if (head[at + 1] >= 0xc0 && head[at + 1] <= 0xc2) {
      return { format: 'jpg', height: head.readUInt16BE(at + 5), width: head.readUInt16BE(at + 7) };
    }
  }
  return undefined;
}

function chunk(type: string, data: Buffer): Buffer {
  const bytes = Buffer.alloc(data.length + 12);
  bytes.writeUInt32BE(data.length);
  bytes.write(type, 4);
  data.copy(bytes, 8);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), data.length + 8);
  return bytes;
}

/** A black PNG: an ordinary photo, or the picture that stands in for one that is gone. */
export function plainPng(width: number, height: number): Buffer {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const rows = deflateSync(Buffer.alloc(height * (1 + width * 3)));
  return Buffer.concat([
    PNG_SIGNATURE,
    chunk('IHDR', header),
    chunk('IDAT', rows),
    chunk('IEND', Buffer.of()),
  ]);
}
