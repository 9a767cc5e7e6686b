import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { chromiumOptions } from '../../../e2e/web/support/browsers.ts';
import { Drive } from '../../../e2e/web/support/drive.ts';
import { editVolume, type World } from '../../../e2e/web/support/world.ts';
import type { Volume } from '../../../packages/core/src/index.ts';
import type { Simulator, SimulatorOptions } from '../../../packages/flickr-sim/src/index.ts';
import { FLICKR, flickrVolume } from './flickr.ts';

export const BROWSER = 'Chromium';
export const WINDOW = { width: 1280, height: 800 };
const PATIENCE_MS = 120_000;
const QUIET_MS = 3000;

/** A volume on the simulator, and a static site that opens it. Each fill has a budget of Flickr calls to itself. */
export async function publishedVolume(
  world: World,
  options: SimulatorOptions,
  ...fills: ((volume: Volume) => Promise<void>)[]
) {
  const { simulator, machine } = await flickrVolume(world, options);
  for (const fill of fills) await editVolume(machine, FLICKR, fill);
  return { simulator, site: await world.siteOf(simulator), key: machine.env.FFS_PASSWORD ?? '' };
}

/** A visit in a browser that has just been started, with nothing in its cache. */
export async function visit(work: (drive: Drive) => Promise<void>): Promise<void> {
  const browser = await chromium.launch(chromiumOptions());
  try {
    const page = await browser.newPage({ viewport: WINDOW });
    page.setDefaultTimeout(PATIENCE_MS);
    await work(new Drive(page));
  } finally {
    await browser.close();
  }
}

/** Waits until the app has stopped fetching ahead. */
export async function downloadsEnd(simulator: Simulator): Promise<void> {
  for (let seen = -1; seen !== simulator.stats().bytesDown; await sleep(QUIET_MS)) {
    seen = simulator.stats().bytesDown;
  }
}
