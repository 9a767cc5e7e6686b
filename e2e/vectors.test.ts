import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { labelOfPath } from '@ffs/core';
import { nodePlatform } from '@ffs/core/node';
import { type Browser, chromium, type Page } from '@playwright/test';
import { build } from 'esbuild';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import * as vectors from '../packages/core/test/vectors/run.ts';
import { imagesIn } from './support/index.ts';
import { chromiumOptions } from './web/support/browsers.ts';

const CORE_TESTS = join(import.meta.dirname, '../packages/core/test');

function sampleOf(format: number) {
  const folder = join(CORE_TESTS, `fixtures/format-${format}`);
  const files = imagesIn(join(folder, 'images')).map(({ name, path }) => [
    labelOfPath(name),
    readFileSync(path, 'hex'),
  ]);
  return {
    ...JSON.parse(readFileSync(join(folder, 'sample.json'), 'utf8')),
    images: Object.fromEntries(files),
  };
}

const sample = sampleOf(1);
const images: vectors.Images = sample.images;

type Vectors = typeof vectors;
type Arguments<Name extends keyof Vectors> =
  Parameters<Vectors[Name]> extends [unknown, ...infer Rest] ? Rest : never;
type Runner = <Name extends keyof Vectors>(name: Name, ...rest: Arguments<Name>) => ReturnType<Vectors[Name]>;

const byName = { ...vectors };
const server = createServer((_, response) => response.end());
let browser: Browser;
let page: Page;

const inNode: Runner = (name, ...rest) => Reflect.apply(byName[name], undefined, [nodePlatform, ...rest]);
const inChromium: Runner = (name, ...rest) =>
  page.evaluate(`vectors.${name}(platform, ...${JSON.stringify(rest)})`) as never;

beforeAll(async () => {
  const bundle = await build({
    entryPoints: [join(CORE_TESTS, 'vectors/browser.ts')],
    bundle: true,
    write: false,
  });
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  browser = await chromium.launch(chromiumOptions());
  page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  await page.evaluate(bundle.outputFiles[0].text);
});

afterAll(async () => {
  await browser?.close();
  server.close();
});

async function changed(
  change: (png: Buffer, index: number) => Buffer | Promise<Buffer>,
): Promise<vectors.Images> {
  const entries = Object.entries(images).map(async ([label, png], i) => [
    label,
    (await change(Buffer.from(png, 'hex'), i)).toString('hex'),
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

describe.each([
  ['Node', inNode, inChromium],
  ['Chromium', inChromium, inNode],
])('in %s', (_, run, runElsewhere) => {
  it('the primitives give the published values', async () => {
    // FIPS 180-4's "abc", and test cases 2, 13 and 14 of the GCM specification.
    expect(await run('primitives')).toEqual({
      sha256: 'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad',
      gcm: 'cea7403d4d606b6e074ec5d3baf39d18d0d1c8a799996bf0265b98b5d48ab919',
      gcm128: '0388dace60b6a392f328c2b971b2fe78ab6e47d42cec13bdf53a67b21257bddf',
      gmac: '530f8afbc74536b9a963b4f1c4cb738b',
      ctr: 'cea7403d4d606b6e074ec5d3baf39d18',
      opened: '00'.repeat(16),
      forged: true,
      crc32: 0xcbf43926,
      inflated: true,
      bomb: 'refused',
      short: 'refused',
    });
  });

  it('the frozen volume of format 1 opens whole, by a password typed with a decomposed accent', async () => {
    expect(
      await run('readSample', { ...sample, images, password: sample.password.normalize('NFD') }),
    ).toEqual(sample.contents);
  });

  it('the frozen volume of format 2 opens whole', async () => {
    const { contents, ...volume } = sampleOf(2);
    expect(await run('readSample', volume)).toEqual(contents);
  });

  it('format 1 opens after an optimiser has recompressed every image', async () => {
    const optimised = await changed((png) => sharp(png).png({ adaptiveFiltering: true }).toBuffer());
    expect(await run('readPresent', optimised, sample.recoveryKey)).toEqual(sample.contents.present);
  });

  it('it heals around any one corrupt image', async () => {
    for (const victim of Object.keys(images).keys()) {
      const harmed = await changed((png, i) => (i === victim ? png.fill(7, 300, png.length - 300) : png));
      expect(await run('readPresent', harmed, sample.recoveryKey)).toEqual(sample.contents.present);
    }
  });

  it('a volume is written that the other runtime reads', async () => {
    const written = await run('writeVolume');
    expect(written.present).toHaveLength(2);
    expect(await runElsewhere('readPresent', written.images, written.recoveryKey)).toEqual(written.present);
  });
});
