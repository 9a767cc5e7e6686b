import { PNG } from 'pngjs';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { readLabel } from '../src/index.ts';
import { nodePlatform } from '../src/platform/node.ts';
import { assemblePng } from '../src/png/chunks.ts';
import {
  capacityOf,
  cellsAround,
  extractPayload,
  readPayload,
  shapeFor,
  sizeClass,
} from '../src/png/layout.ts';
import { Random } from './support/random.ts';
import { bytesOf, newVolume } from './support/volumes.ts';

const random = new Random('png');

async function imageOf(length: number) {
  const shape = shapeFor(length);
  const payload = Buffer.from(random.bytes(capacityOf(shape)));
  const samples = [payload.subarray(0, 7), payload.subarray(7, 7), payload.subarray(7)];
  return {
    ...shape,
    payload,
    png: Buffer.from(await assemblePng(nodePlatform, { ...shape, depth: 8, samples })),
  };
}

describe('the PNG layout', () => {
  it.each([0, 4097, 1_000_000])('is read alike by sharp, pngjs and us at %i bytes', async (length) => {
    const { png, payload } = await imageOf(length);
    expect((await sharp(png, { failOn: 'warning' }).raw().toBuffer()).equals(payload)).toBe(true);
    expect(Buffer.from(PNG.sync.read(png).data.filter((_, i) => i % 4 < 3)).equals(payload)).toBe(true);
    expect(Buffer.from(await readPayload(nodePlatform, png)).equals(payload)).toBe(true);
    const inPlace = await readPayload(nodePlatform, new Uint8Array(png), { inPlace: true });
    expect(Buffer.from(inPlace).equals(payload)).toBe(true);
  });

  it('maps payload ranges to file ranges on both sides of a row', async () => {
    const { png, payload, width } = await imageOf(10_000);
    const edges = [
      0,
      1,
      width * 3 - 1,
      width * 3,
      width * 3 + 1,
      width * 6,
      payload.length - 1,
      payload.length,
    ];
    for (const start of edges) {
      for (const end of edges.filter((edge) => edge > start)) {
        for (const grid of [1, 45, 4096]) {
          const { file, payload: held } = cellsAround(
            { width, height: payload.length / (width * 3) },
            { start, end },
            grid,
          );
          expect(held.start <= start && end <= held.end).toBe(true);
          const part = new Uint8Array(png.subarray(file.start, file.end));
          for (const into of [new Uint8Array(held.end - held.start), part]) {
            const extracted = extractPayload(into, width, part, file.start, held);
            expect(payload.subarray(held.start, held.end).equals(extracted)).toBe(true);
          }
        }
      }
    }
  });

  it('pads to few classes, at little cost', () => {
    expect([0, 4096, 4097, 1_000_000, 2 ** 24 - 1, 2 ** 24, 2 ** 24 + 1].map(sizeClass)).toEqual([
      4096,
      4096,
      4352,
      1_015_808,
      2 ** 24,
      2 ** 24,
      2 ** 24 + 2 ** 19,
    ]);
  });

  it('holds only IHDR, IDAT and IEND in what a volume stores, and survives an optimiser', async () => {
    const { store, volume, open } = await newVolume();
    const content = random.bytes(3_000_000);
    await volume.writeFile('/file', content);
    await volume.commit();
    for (const file of store.files.values()) {
      const png = Buffer.from(file.bytes);
      const types: string[] = [];
      for (let at = 8; at < png.length; at += 12 + png.readUInt32BE(at))
        types.push(png.toString('latin1', at + 4, at + 8));
      expect(types).toEqual(['IHDR', 'IDAT', 'IEND']);
      expect(await readLabel(png.subarray(0, 4096), nodePlatform)).toBe(file.label);
      file.bytes = await sharp(png).png({ compressionLevel: 1, adaptiveFiltering: true }).toBuffer();
      expect(await readLabel(file.bytes, nodePlatform)).toBe(file.label);
    }
    const reader = await open();
    expect((await bytesOf(reader, '/file')).equals(content)).toBe(true);
    expect((await reader.check({ readData: true })).ok).toBe(true);
  });

  it('takes no dark picture for one of ours', async () => {
    const night = await sharp({ create: { width: 64, height: 64, channels: 3, background: '#010203' } })
      .png()
      .toBuffer();
    expect(await readLabel(night, nodePlatform)).toBeUndefined();
  });
});
