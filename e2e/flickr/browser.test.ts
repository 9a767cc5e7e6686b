import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type Fault, type Settings, type Simulator, startSimulator } from '@ffs/flickr-sim';
import { type Browser, chromium, type Page } from '@playwright/test';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import type { Job } from './worker.ts';

const SYSTEM_CHROMIUM = '/usr/bin/chromium';
const WAITS = { code: 'unreachable', retryable: true, rateLimited: true };
const RETRIES = { code: 'unreachable', retryable: true, rateLimited: false };

let browser: Browser;
let page: Page;
let script: string;
/** Only gives the page an origin that is not Flickr's. */
let site: Simulator;

beforeAll(async () => {
  const entryPoints = [fileURLToPath(new URL('worker.ts', import.meta.url))];
  script = (await build({ entryPoints, bundle: true, write: false, platform: 'browser' })).outputFiles[0]
    .text;
  site = await startSimulator();
  browser = await chromium.launch({
    executablePath: existsSync(SYSTEM_CHROMIUM) ? SYSTEM_CHROMIUM : undefined,
  });
  page = await browser.newPage();
  await page.goto(`${site.url}/_sim/stats`);
});

afterAll(async () => {
  await browser?.close();
  await site?.close();
});

function inWorker(job: Job): Promise<unknown> {
  return page.evaluate(
    ([code, data]) =>
      new Promise((resolve, reject) => {
        const worker = new Worker(URL.createObjectURL(new Blob([code], { type: 'text/javascript' })));
        worker.onmessage = (event) => resolve(event.data);
        worker.onerror = reject;
        worker.postMessage(data);
      }),
    [script, job] as const,
  );
}

test.each<[string, Partial<Settings> & { faults?: Fault[] }, object]>([
  ['Range honoured', { range: true }, { whole: false, start: 'PNG' }],
  ['Range ignored', {}, { whole: true, start: '‰PN' }],
  ['429 from the API', { faults: [{ on: 'api', kind: '429' }] }, WAITS],
  ['429 from the CDN', { faults: [{ on: 'download', kind: '429' }] }, WAITS],
  ['404 for a photo that exists', { faults: [{ on: 'download', kind: '404' }] }, WAITS],
  ['a dead API', { faults: [{ on: 'api', kind: 'cut' }] }, RETRIES],
  ['a cut download', { faults: [{ on: 'download', kind: 'cut', when: 'after' }] }, RETRIES],
  ['a deleted photo that is still listed', { listingLagMs: 600_000 }, { code: 'image-missing' }],
])("a visitor's store in a Chromium worker, with %s", async (_name, options, expected) => {
  const sim = await startSimulator(options);
  onTestFinished(() => sim.close());
  const { id } = await sim.seed({ time: 0 });
  if (options.listingLagMs) await sim.removePhoto(id);
  const source = { address: `flickr:${sim.alias}`, apiKey: sim.apiKey, flickrUrl: sim.url };
  expect(await inWorker({ source, id })).toMatchObject(expected);
});
