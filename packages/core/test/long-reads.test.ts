import { describe, expect, it } from 'vitest';
import { BLOCK_BYTES } from '../src/blocks/ref.ts';
import { MIB } from '../src/bytes.ts';
import type { FileHandle } from '../src/index.ts';
import { chunksOf } from './support/internals.ts';
import { Random } from './support/random.ts';
import { newVolume, sha256 } from './support/volumes.ts';

const SIZE = 12 * MIB;
/** As the kernel's are, these reads are not in step with the blocks. */
const STEP = 100_000;

async function readOn(handle: FileHandle, start: number, end: number): Promise<Buffer> {
  const pieces: Uint8Array[] = [];
  for (let at = start; at < end; at += STEP) pieces.push(await handle.read(at, Math.min(STEP, end - at)));
  return Buffer.concat(pieces);
}

describe.each([{ local: true }, { local: false }])('a long read through a handle, with %o', (traits) => {
  async function storedFile() {
    const test = await newVolume({}, traits);
    const content = new Random('long').bytes(SIZE);
    await test.volume.writeFile('/file', content);
    await test.volume.commit();
    return { test, store: test.store, content, handle: await (await test.open()).open('/file') };
  }

  it('downloads each block once', async () => {
    const { store, content, handle } = await storedFile();
    store.counts.bytesDown = 0;
    expect(sha256(await readOn(handle, 0, SIZE))).toBe(sha256(content));
    expect(store.counts.bytesDown).toBeLessThan(SIZE * 1.05);
  });

  it('sees changes to the blocks that were opened ahead of it', async () => {
    const { content, handle } = await storedFile();
    const at = 3 * MIB;
    await readOn(handle, 0, at);
    const changes = new Random('changes');
    for (const [offset, length] of [
      [at + 10, 5],
      [at + BLOCK_BYTES, BLOCK_BYTES],
    ]) {
      content.set(changes.bytes(length), offset);
      await handle.write(offset, content.subarray(offset, offset + length));
    }
    await handle.truncate(at + 2 * BLOCK_BYTES + 1);
    await handle.truncate(SIZE);
    content.fill(0, at + 2 * BLOCK_BYTES + 1);
    expect(sha256(await readOn(handle, at, SIZE))).toBe(sha256(content.subarray(at)));
  });

  it('fails at a corrupt block, and not before or after it', async () => {
    const { test, store, content, handle } = await storedFile();
    const { offset, end, ref } = (await chunksOf(test, '/file'))[30];
    const middle = ref.offset + Math.floor(ref.length / 2);
    const image = [...store.files.values()].find(({ bytes }) => bytes.length > SIZE / 2);
    image?.bytes.fill(0, middle, middle + 100);
    expect(sha256(await readOn(handle, 0, offset))).toBe(sha256(content.subarray(0, offset)));
    await expect(handle.read(offset, STEP)).rejects.toMatchObject({ code: 'damaged', path: '/file' });
    expect(sha256(await readOn(handle, end, SIZE))).toBe(sha256(content.subarray(end)));
  });
});
