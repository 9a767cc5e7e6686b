import { afterEach, describe, expect, it, vi } from 'vitest';
import { substituted } from '../../../scripts/simulation/bundle.ts';
import { MUTANTS } from '../../../scripts/simulation/mutants.ts';
import { Grace } from '../../core/src/upkeep/grace.ts';
import { simulate } from './simulation/simulate.ts';

const seeds = (first: number, count: number) => Array.from({ length: count }, (_, i) => first + i);

describe('devices that share a volume', () => {
  afterEach(() => vi.restoreAllMocks());

  it.each(seeds(0, 3))('satisfy the oracle, in batch %i of 15 seeds', async (batch) => {
    for (const seed of seeds(batch * 15 + 1, 15))
      await expect(simulate(seed), `scripts/simulate --first ${seed} --verbose`).resolves.toBeDefined();
  });

  it('do the very same for the same seed', async () => {
    const logs: string[][] = [[], []];
    for (const lines of logs) {
      const log = (line: string) => lines.push(line);
      for (const seed of seeds(1, 2)) await simulate(seed, { log, tracesStores: true });
    }
    expect(logs[0].length).toBeGreaterThan(200);
    expect(logs[1]).toEqual(logs[0]);
  });

  it('lose blocks if collection does not wait out the grace period', async () => {
    vi.spyOn(Grace.prototype, 'isOver').mockReturnValue(true);
    const { events, objection } = MUTANTS['no-grace'];
    const untilFailure = async () => {
      for (const seed of seeds(1, 200)) {
        // Lost blocks may also stop a story before the oracle has its turn.
        await simulate(seed, { events: [], always: events }).catch((error) => {
          if (objection.test(error.message)) throw error;
        });
      }
    };
    await expect(untilFailure()).rejects.toThrow(objection);
  });
});

it.each(Object.entries(MUTANTS))(
  'the fault %s can still be put into the source',
  async (_, { substitutions }) => {
    for (const [file] of substitutions)
      expect(await substituted(file, substitutions)).not.toBe(await substituted(file, []));
  },
);
