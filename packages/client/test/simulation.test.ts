import { afterEach, describe, expect, it, vi } from 'vitest';
import { Seen } from '../../core/src/commits/seen.ts';
import { Grace } from '../../core/src/upkeep/grace.ts';
import type { Event } from './simulation/events.ts';
import { simulate } from './simulation/simulate.ts';

const events: Event[] = ['collectors', 'repair', 'shares', 'crowd', 'folder'];

const seeds = (first: number, count: number) => Array.from({ length: count }, (_, i) => first + i);

async function firstFailure(always: Event[]): Promise<string> {
  for (const seed of seeds(1, 200)) {
    const failure = await simulate(seed, { events: [], always }).then(() => '', String);
    if (failure) return failure;
  }
  return 'Every seed passed.';
}

describe('devices that share a volume', () => {
  afterEach(() => vi.restoreAllMocks());

  it.each(seeds(0, 4))('satisfy the oracle, in batch %i of 20 seeds', async (batch) => {
    for (const seed of seeds(batch * 20 + 1, 20))
      await expect(simulate(seed, { events }), `seed ${seed}`).resolves.toBeDefined();
  });

  it('do the very same for the same seed', async () => {
    const logs: string[][] = [[], []];
    for (const lines of logs) {
      const log = (line: string) => lines.push(line);
      for (const seed of seeds(1, 3)) await simulate(seed, { events, log, tracesStores: true });
    }
    expect(logs[0].length).toBeGreaterThan(200);
    expect(logs[1]).toEqual(logs[0]);
  });

  it('lose writes if a merge drops what the other side has not seen', async () => {
    const { has } = Seen.prototype;
    vi.spyOn(Seen.prototype, 'has').mockImplementation(function (this: Seen, dot) {
      return new Error().stack?.includes('survivors') ? Promise.resolve(true) : has.call(this, dot);
    });
    expect(await firstFailure([])).toMatch(/is lost|no longer stored|no top folder/);
  });

  it('lose blocks if collection does not wait out the grace period', async () => {
    vi.spyOn(Grace.prototype, 'isOver').mockReturnValue(true);
    expect(await firstFailure(['collectors'])).toMatch(
      /is lost|no longer stored|check fails|cannot be read|not arrived whole/,
    );
  });
});
