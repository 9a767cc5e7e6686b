import { expect, test } from 'vitest';
import { KIB, MIB, seededBytes, waitFor, writeTree } from '../support/index.ts';
import { contentOf, NO_REDUNDANCY, namesIn, STORE, scene } from './support.ts';

const OLD = { kept: seededBytes('kept', 10 * KIB), replaced: seededBytes('old', 10 * KIB) };
const CHANGES = { large: seededBytes('large', 5 * MIB), replaced: seededBytes('new', 10 * KIB) };
/** Enough that the put also folds earlier commits and deletes them. */
const EARLIER_COMMITS = 7;

async function killAfterWrite(write: number, redundancy: typeof NO_REDUNDANCY) {
  const { sim, box, machine, create, open } = await scene();
  const volume = await create(redundancy);
  await volume.writeFile('/kept', OLD.kept);
  for (let left = EARLIER_COMMITS; left > 0; left--) {
    await volume.writeFile('/replaced', left === 1 ? OLD.replaced : seededBytes(left, 10 * KIB));
    await volume.commit();
  }

  // From that write on nothing is answered, and nothing later is stored.
  sim.addFault({ on: 'write', kind: 'hang', when: 'after', skip: write, count: 1 });
  sim.addFault({ on: 'write', kind: 'hang', when: 'before', skip: write });
  sim.resetStats();
  const writer = machine();
  const { child, done } = writer.start(['put', STORE, writeTree(box.path('tree'), CHANGES), '/']);
  const writes = () => sim.stats().uploads + sim.stats().deletes;
  await waitFor('the write', () => writes() > write || child.exitCode !== null);
  child.kill('SIGKILL');
  const { status, stderr } = await done;
  expect([null, 0], stderr).toContain(status);
  const stats = sim.stats();
  sim.clearFaults();

  const elsewhere = await open();
  const isNew = (await namesIn(elsewhere, '/')).includes('large');
  for (const [name, bytes] of Object.entries(isNew ? { ...OLD, ...CHANGES } : OLD)) {
    expect((await contentOf(elsewhere, `/${name}`)).equals(bytes), `${name} after write ${write}`).toBe(true);
  }
  await writer.ok(['check', STORE, '--read-data']);
  return { isNew, finished: status === 0, stats };
}

test('a put that is killed after each store write in turn leaves the old state or the new', async () => {
  const states: boolean[] = [];
  for (let write = 0; ; write++) {
    const { isNew, finished, stats } = await killAfterWrite(write, NO_REDUNDANCY);
    states.push(isNew);
    if (!finished) continue;
    expect(stats.deletes).toBeGreaterThan(0);
    break;
  }
  expect(states.map((isNew) => (isNew ? 'n' : 'o')).join('')).toMatch(/^o+n+$/);
});
