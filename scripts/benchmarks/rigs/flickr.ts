import { MIB } from '../../../e2e/support/index.ts';
import type { World } from '../../../e2e/web/support/world.ts';
import type { Simulator, SimulatorOptions } from '../../../packages/flickr-sim/src/index.ts';
import { secondsOf } from '../harness/numbers.ts';
import type { Bench } from '../harness/suite.ts';
import { newVolume } from './commands.ts';

export const FLICKR = 'flickr:';
export const SLOW_LINE = { downMbit: 100, upMbit: 20, uploadDelayMs: 7000 };
export const SLOW_LINE_TEXT = `the simulator at ${SLOW_LINE.downMbit} Mbit/s down, ${SLOW_LINE.upMbit} Mbit/s up and ${SLOW_LINE.uploadDelayMs / 1000} s more for each upload`;

/** An empty volume on a simulator of its own. The simulator runs on this thread, which must not block. */
export async function flickrVolume(world: World, options?: SimulatorOptions) {
  const simulator = await world.simulator(options);
  return { simulator, machine: await newVolume(world, FLICKR, simulator.env) };
}

/** The time that `work` takes, and what the simulator counts meanwhile. */
export async function traffic(simulator: Simulator, work: () => unknown) {
  simulator.resetStats();
  const seconds = await secondsOf(work);
  return { ...simulator.stats(), seconds };
}

export type Traffic = Awaited<ReturnType<typeof traffic>>;

export function recordTraffic({ record }: Bench, row: string, counted: Traffic): void {
  record(row, 'Seconds', counted.seconds);
  record(row, 'Uploads', counted.uploads);
  record(row, 'API calls', counted.apiCalls);
  record(row, 'Downloads', counted.downloads);
  record(row, 'MiB up', counted.bytesUp / MIB);
  record(row, 'MiB down', counted.bytesDown / MIB);
}
