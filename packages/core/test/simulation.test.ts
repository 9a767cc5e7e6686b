import { afterEach, describe, expect, it, vi } from 'vitest';
import { Seen } from '../src/commits/seen.ts';
import { Marks } from '../src/upkeep/marks.ts';
import { simulate } from './simulation/simulate.ts';

const seeds = (first: number, count: number) => Array.from({ length: count }, (_, i) => first + i);

async function firstFailure(): Promise<string> {
  for (const seed of seeds(1, 200)) {
    const failure = await simulate(seed).catch(String);
    if (failure) return failure;
  }
  return 'Every seed passed.';
}

describe('three writers and a collector', () => {
  afterEach(() => vi.restoreAllMocks());

  it.each(seeds(0, 10))('converge and lose nothing, in batch %i of 20 seeds', async (batch) => {
    for (const seed of seeds(batch * 20 + 1, 20))
      await expect(simulate(seed), `seed ${seed}`).resolves.toBeUndefined();
  });

  it.each([
    ['the commit that would justify a deletion has vanished', 428],
    ['a share is revoked while it is being created', 9526],
  ])('go on when %s', async (_, seed) => {
    await expect(simulate(seed)).resolves.toBeUndefined();
  });

  it('do the very same for the same seed', async () => {
    const logs: string[][] = [[], []];
    for (const log of logs) for (const seed of seeds(1, 3)) await simulate(seed, (line) => log.push(line));
    expect(logs[0].length).toBeGreaterThan(200);
    expect(logs[1]).toEqual(logs[0]);
  });

  it('lose writes if a merge drops what the other side has not seen', async () => {
    const { has } = Seen.prototype;
    vi.spyOn(Seen.prototype, 'has').mockImplementation(function (this: Seen, dot) {
      return new Error().stack?.includes('survivors') ? Promise.resolve(true) : has.call(this, dot);
    });
    expect(await firstFailure()).toMatch(/is lost|no longer stored|no top folder/);
  });

  it('lose blocks if collection does not wait out the grace period', async () => {
    const { ripe } = Marks.prototype;
    vi.spyOn(Marks.prototype, 'ripe').mockImplementation(function (this: Marks, now) {
      return ripe.call(this, now, 0);
    });
    expect(await firstFailure()).toMatch(/is lost|no longer stored|check fails/);
  });
});
