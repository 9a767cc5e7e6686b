import type { Fault } from '@ffs/flickr-sim';
import { describe, expect, test } from 'vitest';
import { describeTree, KIB, MIB, PASSWORD, seededBytes, waitFor, writeTree } from '../support/index.ts';
import { contentOf, namesIn, STORE, scene } from './support.ts';

const KINDS = ['500', '504', '429', 'cut', 'garbage', 'hang'] as const;
const TREE = { small: 'small', 'folder/large': seededBytes('large', 5 * MIB) };

/** Each kind strikes the first write, call and download that it meets. */
function everywhere(kind: Fault['kind'], when: Fault['when'], code?: number): Fault[] {
  return (['upload', 'api', 'download'] as const).map((on) => ({ on, kind, when, code, count: 1 }));
}

const PASSING: [string, Fault[]][] = [
  ...KINDS.flatMap((kind) =>
    (['before', 'after'] as const).map((when): [string, Fault[]] => [
      `${kind} ${when}`,
      everywhere(kind, when),
    ]),
  ),
  ...[0, 105, 106, 201].map((code): [string, Fault[]] => [
    `error ${code}`,
    everywhere('code', 'after', code),
  ]),
  ['a 404 for a photo that exists', [{ on: 'download', kind: '404', count: 1 }]],
];

test.each(PASSING)('a commit outlasts the passing fault: %s', async (_name, faults) => {
  const { sim, create, open } = await scene();
  await create();
  for (const fault of faults) sim.addFault(fault);
  const volume = await open({ FFS_FLICKR_TIMEOUT_SECONDS: faults[0].kind === 'hang' ? '1' : '' });
  await volume.writeFile('/file', TREE['folder/large']);
  await volume.commit();
  expect(sim.stats().faults).toBe(faults.length);

  const elsewhere = await open();
  expect((await contentOf(elsewhere, '/file')).equals(TREE['folder/large'])).toBe(true);
  expect(await elsewhere.check({ readData: true })).toMatchObject({ ok: true });
});

test('put, get and check get through a Flickr that fails in every way, and say why they wait', async () => {
  const { sim, box, machine, create } = await scene({ range: true, gone: 'placeholder' });
  await create({ data: 8, parity: 1 });
  for (const [skip, kind] of (['504', 'cut', 'garbage', 'code'] as const).entries()) {
    for (const on of ['upload', 'api', 'download'] as const)
      sim.addFault({ on, kind, when: 'after', skip: 2 * skip, every: 8 });
  }
  sim.addFault({ on: 'api', kind: '429', skip: 1, count: 1 });
  const put = await machine().ok(['put', STORE, writeTree(box.path('tree'), TREE), '/']);
  expect(put.stderr).toContain('Flickr asks for a slower pace');
  sim.configure({ cdnLimit: 2, cdnWindowMs: 500 });
  await machine().ok(['get', `flickr:${sim.alias}`, '/', 'copy']);
  expect(describeTree(box.path('copy'))).toEqual(describeTree(box.path('tree')));
  sim.configure({ cdnLimit: 0 });
  await machine().ok(['check', STORE, '--read-data']);
});

describe.each(['before', 'after'] as const)('when every upload fails %s it is stored', (when) => {
  test('put exits with 4, and the volume is whole', async () => {
    const { sim, box, machine, create, open } = await scene();
    await create();
    sim.addFault({ on: 'upload', kind: '504', when });
    const writer = machine();
    const put = ['put', STORE, writeTree(box.path('tree'), { a: 'a', b: seededBytes(1, 50 * KIB) }), '/'];
    expect(await writer.run(put)).toMatchObject({ status: 4, stderr: expect.stringContaining('HTTP 504') });
    sim.clearFaults();
    expect(await namesIn(await open(), '/')).toEqual(when === 'after' ? ['a', 'b'] : []);
    await writer.ok(put);
    await writer.ok(['check', STORE, '--read-data']);
    expect(await namesIn(await open(), '/')).toEqual(['a', 'b']);
  });
});

test.each(['api', 'download'] as const)(
  'a cut %s while unlocking is retried, then a network error',
  async (on) => {
    const { sim, machine, create } = await scene();
    await create();
    sim.addFault({ on, kind: 'cut', when: 'after' });
    sim.resetStats();
    const { status, stderr } = await machine().run(['ls', STORE, '/']);
    expect([status, stderr]).toEqual([4, expect.stringContaining('Cannot reach Flickr')]);
    expect(stderr).not.toMatch(/password/i);
    expect(sim.stats().faults).toBeGreaterThan(3);
    expect(sim.stats()).toMatchObject({ uploads: 0, deletes: 0 });
  },
);

test("with lagging listings, init, put and ls as separate processes see each other's work", async () => {
  const lagMs = 540_000;
  const { sim, box, machine } = await scene({ listingLagMs: lagMs });
  const writer = machine();
  const making = writer.init(STORE);
  // It waits for its test image to be listed.
  await waitFor('the test image', () => sim.stats().downloads > 0);
  sim.configure({ clockOffsetMs: lagMs });
  const recoveryKey = await making;
  for (const name of ['first', 'second'])
    await writer.ok(['put', STORE, writeTree(box.path(name), { [name]: name }), '/']);
  const listing = await writer.ok(['ls', STORE, '/'], { env: { FFS_PASSWORD: PASSWORD } });
  expect(listing.stdout).toMatch(/first.*second/s);
  await writer.ok(['check', STORE, '--read-data']);

  const reader = machine({ FFS_PASSWORD: recoveryKey });
  expect(await reader.run(['ls', STORE, '/'])).toMatchObject({
    status: 4,
    stderr: expect.stringMatching(/can lag/),
  });
  sim.configure({ clockOffsetMs: 2 * lagMs });
  expect((await reader.ok(['cat', STORE, '/second'])).stdout).toBe('second');
  await writer.ok(['check', STORE, '--read-data']);
});
