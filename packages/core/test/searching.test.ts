import { expect, it } from 'vitest';
import { toArray } from '../src/async.ts';
import { findSuperseded } from '../src/history/superseded.ts';
import { engineOf } from './support/internals.ts';
import { newVolume, text } from './support/volumes.ts';

it('finds each superseded content once, and reads no folder that has not changed', async () => {
  const test = await newVolume();
  const { volume } = test;
  for (let i = 0; i < 100; i++) {
    await volume.mkdir(`/still/${i}`, { parents: true });
    await volume.writeFile(`/still/${i}/file`, text(''));
  }
  const steps = {
    first: () => volume.writeFile('/a', text('1')),
    touched: () => volume.setAttributes('/a', { mode: 0o600 }),
    second: () => volume.writeFile('/a', text('22')),
    moved: () => volume.rename('/a', '/b'),
  };
  for (const [message, step] of Object.entries(steps)) await step().then(() => volume.commit({ message }));

  const engine = await engineOf(test);
  const { trees } = engine;
  const node = trees.node.bind(trees);
  let reads = 0;
  trees.node = (ref) => {
    reads++;
    return node(ref);
  };
  const found = await toArray(findSuperseded(engine, []));
  expect(found.map(({ path, stat, state }) => [path, stat.size, state.message])).toEqual([
    ['/a', 2, 'second'],
    ['/a', 1, 'touched'],
  ]);
  expect(reads).toBeLessThan(50);
});
