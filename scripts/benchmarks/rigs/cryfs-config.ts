import { randomBytes, scryptSync } from 'node:crypto';
import { gcm } from '@noble/ciphers/aes.js';
import { xchacha20poly1305 } from '@noble/ciphers/chacha.js';

// CryFS spends over ten seconds on its password at every mount, and has no option like gocryptfs's
// `-scryptn`. It takes the cost from its settings file, so this writes one: the defaults of CryFS 0.11 in all else.

const SCRYPT = { N: 1024, r: 1, p: 1 };
const CIPHER = 'xchacha20-poly1305';

function littleEndian(value: number, bytes: 4 | 8): Buffer {
  const buffer = Buffer.alloc(bytes);
  buffer.writeUInt32LE(value);
  return buffer;
}

function seal(
  cipher: (key: Buffer, nonce: Buffer) => { encrypt(plain: Buffer): Uint8Array },
  key: Buffer,
  nonceBytes: number,
  plain: Buffer,
  paddedBytes: number,
): Buffer {
  const nonce = randomBytes(nonceBytes);
  const padded = Buffer.concat([littleEndian(plain.length, 4), plain], paddedBytes);
  return Buffer.concat([nonce, cipher(key, nonce).encrypt(padded)]);
}

/** The `cryfs.config` of a new, empty filesystem. */
export function cryfsConfig(password: string): Buffer {
  const hex = (bytes: number) => randomBytes(bytes).toString('hex').toUpperCase();
  const cryfs = {
    rootblob: '',
    key: hex(32),
    cipher: CIPHER,
    version: '0.10',
    createdWithVersion: '0.11.0',
    lastOpenedWithVersion: '0.11.0',
    blocksizeBytes: '16384',
    filesystemId: hex(16),
    migrations: { hasVersionNumbers: 'true', hasParentPointers: 'true' },
  };
  const salt = randomBytes(32);
  const keys = scryptSync(password, salt, 64, SCRYPT);
  const inner = Buffer.concat([
    Buffer.from(`cryfs.config.inner;0\0${CIPHER}\0`),
    seal(xchacha20poly1305, keys.subarray(32), 24, Buffer.from(JSON.stringify({ cryfs })), 900),
  ]);
  const cost = Buffer.concat([
    littleEndian(SCRYPT.N, 8),
    littleEndian(SCRYPT.r, 4),
    littleEndian(SCRYPT.p, 4),
    salt,
  ]);
  return Buffer.concat([
    Buffer.from('cryfs.config;1;scrypt\0'),
    littleEndian(cost.length, 8),
    cost,
    seal(gcm, keys.subarray(0, 32), 16, inner, 1024),
  ]);
}
