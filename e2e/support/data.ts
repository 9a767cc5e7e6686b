import { createCipheriv, createHash } from 'node:crypto';
import { closeSync, mkdirSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const KIB = 1024;
export const MIB = 1024 * KIB;

function keystream(seed: string | number) {
  return createCipheriv('aes-256-ctr', createHash('sha256').update(String(seed)).digest(), Buffer.alloc(16));
}

/** Incompressible bytes, the same for the same seed. */
export function seededBytes(seed: string | number, length: number): Buffer {
  return keystream(seed).update(Buffer.alloc(length));
}

/** Writes `seededBytes(seed, length)` to a file without holding it all in memory. */
export function writeSeededFile(path: string, seed: string | number, length: number): void {
  mkdirSync(dirname(path), { recursive: true });
  const [stream, zeros, file] = [keystream(seed), Buffer.alloc(4 * MIB), openSync(path, 'w')];
  for (let left = length; left > 0; left -= zeros.length)
    writeSync(file, stream.update(zeros.subarray(0, left)));
  closeSync(file);
}

/** Makes files from relative paths and their contents. A path that ends in `/` is a folder. */
export function writeTree(root: string, files: Record<string, string | Uint8Array>): string {
  mkdirSync(root, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    const path = join(root, name);
    mkdirSync(name.endsWith('/') ? path : dirname(path), { recursive: true });
    if (!name.endsWith('/')) writeFileSync(path, content);
  }
  return root;
}

export function sha256(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex');
}
