import { describe, expect, it } from 'vitest';
import { toArray } from '../src/async.ts';
import type { Changes, Root } from '../src/blocks/btree.ts';
import { diffTrees } from '../src/blocks/btree-diff.ts';
import { blankReplica } from './support/internals.ts';
import { Random } from './support/random.ts';

type Model = Map<string, Uint8Array>;

function randomChanges(random: Random, count: number, removalRate: number): Changes {
  const key = () => `key ${random.below(3000)}`;
  return new Map(
    Array.from({ length: count }, () => [key(), random.chance(removalRate) ? undefined : random.bytes(900)]),
  );
}

function applied(model: Model, changes: Changes): Model {
  const next = new Map(model);
  for (const [key, value] of changes) {
    if (value) next.set(key, value);
    else next.delete(key);
  }
  return next;
}

describe('B-trees', () => {
  it.each([1, 2, 3])('agree with a plain map, and differ where it does (seed %i)', async (seed) => {
    const random = new Random(seed);
    const { trees } = blankReplica();
    const hex = (value: Uint8Array | undefined) => value && Buffer.from(value).toString('hex');
    let root: Root;
    let model: Model = new Map();
    for (const [count, removalRate] of [
      [1, 0],
      [6000, 0],
      [3, 0.5],
      [200, 0.5],
      [9000, 0.999],
      [40000, 1],
    ]) {
      const changes = randomChanges(random, count, removalRate);
      const [next, nextRoot] = [applied(model, changes), await trees.apply(root, changes)];
      const items = (await toArray(trees.scan(nextRoot))).flat();
      expect(items.map(({ key, value }) => key + hex(value))).toEqual(
        [...next.keys()].sort().map((key) => key + hex(next.get(key))),
      );
      for (const key of [...changes.keys()].slice(0, 50))
        expect(hex(await trees.get(nextRoot, key))).toBe(hex(next.get(key)));
      const differing = [...changes.keys()].filter((key) => model.get(key) !== next.get(key)).sort();
      expect((await toArray(diffTrees(trees, { a: root, b: nextRoot }))).map(({ key }) => key)).toEqual(
        differing,
      );
      [root, model] = [nextRoot, next];
    }
    expect(root).toBeUndefined();
  });

  it('rewrite one path for one change', async () => {
    const random = new Random('path');
    const { trees, outbox } = blankReplica();
    const all: Changes = new Map(Array.from({ length: 40_000 }, (_, i) => [`name ${i}`, random.bytes(120)]));
    const root = await trees.apply(undefined, all);
    const before = outbox.spool.bytes;
    await trees.apply(root, new Map([['name 20000x', random.bytes(120)]]));
    expect(before).toBeGreaterThan(4_800_000);
    expect(outbox.spool.bytes - before).toBeLessThan(3 * 17_000);
  });
});
