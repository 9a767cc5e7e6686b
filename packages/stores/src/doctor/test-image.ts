import { randomBytes } from 'node:crypto';
import { crc32, deflateSync } from 'node:zlib';

/** With `.png` it is as long as the name of a volume's image. It is no label, so no volume takes it for its own. */
export const newTestName = () => `ffs-doctor-test-${randomBytes(50).toString('hex')}`;

/** A valid PNG of about `bytes` random samples. Its first ones are `start`, by default not a label's. */
export function randomPng(bytes: number, start: Uint8Array = Uint8Array.of(0xff)): Uint8Array {
  const side = Math.ceil(Math.sqrt(bytes / 3));
  const rows = randomBytes(side * (side * 3 + 1));
  for (let row = 0; row < side; row++) rows[row * (side * 3 + 1)] = 0;
  rows.set(start, 1);
  const number = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const chunk = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return [number(data.length), body, number(crc32(body))];
  };
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    ...chunk('IHDR', Buffer.concat([number(side), number(side), Buffer.of(8, 2, 0, 0, 0)])),
    ...chunk('IDAT', deflateSync(rows, { level: 0 })),
    ...chunk('IEND', Buffer.of()),
  ]);
}
