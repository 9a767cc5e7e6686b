import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, createReadStream } from 'node:fs';
import { test as base, type Download, expect } from '@playwright/test';
import { describeTree, type Machine } from '../../support/index.ts';
import { Drive } from './drive.ts';
import { prepared } from './prepared.ts';
import { World } from './world.ts';

/** The sample files, in a folder store and published as a static site. Tests only read it. */
interface Sample {
  folder: string;
  store: string;
  key: string;
  site: string;
}

interface Fixtures {
  drive: Drive;
  world: World;
  /** A copy of the sample's store behind `ffs serve`, and a machine that can open it. */
  served: { url: string; store: string; machine: Machine; key: string };
  /** Console errors that the test provokes on purpose. Any other fails it. */
  expectedErrors: RegExp[];
}

/** What a browser logs by itself when a request fails. */
export const NETWORK_ERROR = /Failed to load resource|blocked by CORS policy/;

/** A preview that closes at once has withdrawn its address by the time the browser asks for it. */
const CLOSED_PREVIEW = /status of 404 .*\/stream\/[\da-f-]{36}$/;

export const test = base.extend<Fixtures, { sample: Sample }>({
  sample: [
    async ({ browserName: _ }, use) => {
      const world = new World();
      const { folder, store, key, published } = prepared().sample;
      await use({ folder, store, key, site: await world.host(published) });
      await world.close();
    },
    { scope: 'worker' },
  ],

  expectedErrors: [
    async ({ context, world: _ }, use) => {
      const [expected, errors]: [RegExp[], string[]] = [[CLOSED_PREVIEW], []];
      context.on(
        'console',
        (message) => message.type() === 'error' && errors.push(`${message.text()} ${message.location().url}`),
      );
      context.on('weberror', (error) => errors.push(String(error.error())));
      await use(expected);
      expect(errors.filter((error) => !expected.some((pattern) => pattern.test(error)))).toEqual([]);
    },
    { auto: true },
  ],

  world: async ({ browserName: _ }, use) => {
    const world = new World();
    await use(world);
    await world.close();
  },

  drive: ({ page }, use) => use(new Drive(page)),

  served: async ({ world, sample: { store: original, key } }, use) => {
    const store = world.folder();
    cpSync(original, store, { recursive: true, preserveTimestamps: true });
    const machine = world.box.machine({ FFS_PASSWORD: key });
    await use({ url: await world.serve(machine, store), store, machine, key });
  },
});

export { expectAccessible } from './accessible.ts';
export { expect };

export async function hashOf(source: Download | string): Promise<string> {
  const hash = createHash('sha256');
  const path = typeof source === 'string' ? source : await source.path();
  for await (const piece of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(piece);
  return hash.digest('hex');
}

export function unzip(...args: string[]): string {
  return execFileSync('unzip', args, { encoding: 'utf8', env: { ...process.env, LC_ALL: 'C.UTF-8' } });
}

/** What is in a downloaded ZIP, as `describeTree` gives it. */
export async function unzipped(world: World, download: Download): Promise<Record<string, string>> {
  const folder = world.folder();
  unzip('-q', await download.path(), '-d', folder);
  return describeTree(folder);
}
