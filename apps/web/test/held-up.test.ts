import { createVolume, FfsError, hasCode, openVolume, type Settings } from '@ffs/core';
import { Random, testPlatform } from '@ffs/core/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { partOf } from '../src/worker/parts.ts';
import { Steps } from '../src/worker/steps/steps.ts';
import { journalsOf, Line, TabJournal, until } from './fakes.ts';
import { contentsOf, fileAt } from './support.ts';

const MB = 1_000_000;
const [secret, options] = [{ password: 'password' }, { platform: testPlatform }];
const random = new Random('held up');
const noise = (bytes: number) => Buffer.from(random.bytes(bytes)).toString('base64');

async function openTab(
  line: Line,
  { left, hasJournal = true }: { left?: TabJournal; hasJournal?: boolean } = {},
) {
  const journal = hasJournal ? new TabJournal() : undefined;
  const volume = await openVolume(line, secret, { ...options, journal, indexPatienceMs: 50 });
  const steps = new Steps(volume, journal && journalsOf(journal, left));
  const { ledger } = steps;
  await Promise.all([volume.history?.log(), contentsOf(volume), ledger.recover()]);
  const step = (id: string) => ledger.steps.find((step) => step.id === id);
  return {
    line,
    volume,
    steps,
    step,
    journal,
    async upload(id: string, ...contents: string[]) {
      const uploads = contents.map((content, i) => fileAt(`${id}${i}`, content));
      await steps.upload(id, `Upload ${id}`, { folder: '/', uploads, taken: [], onClash: 'keep-both' });
    },
    async states() {
      await until(() => ledger.steps.every(({ state }) => state !== 'pending'));
      return ledger.steps.map(({ state }) => state);
    },
    mend() {
      line.state = 'good';
      ledger.retries.wake();
    },
    /** This tab stays behind with the store as it was. */
    close: () =>
      openTab(
        Object.assign(new Line(line.traits), { files: new Map(line.files), counts: { ...line.counts } }),
        {
          left: journal?.copy(),
        },
      ),
    async stored() {
      const other = await openVolume(line, secret, options);
      expect(await other.check({ readData: true })).toMatchObject({ ok: true });
      return contentsOf(other);
    },
  };
}

async function start({ hasJournal, ...settings }: Partial<Settings> & { hasJournal?: boolean } = {}) {
  const line = new Line({ imageBytes: MB });
  const volume = await createVolume(line, secret.password, options);
  onTestFinished(() => volume.close());
  await volume.upkeep?.configure(settings);
  await volume.writeFile('/old', Buffer.from('old'.repeat(5000)));
  await volume.commit();
  return openTab(line, { hasJournal });
}

const OLD = { '/old': 'old'.repeat(5000) };

describe('a cancelled upload', () => {
  test.each([
    { bytes: 6 * MB, room: 3 * MB },
    { bytes: 6 * MB, room: 3 * MB, hasJournal: false },
    { bytes: 6 * MB, room: 3 * MB, redundancy: { data: 2, parity: 1 } },
    { bytes: 0.5 * MB, room: 0.2 * MB },
    { bytes: 2.6 * MB, room: 2.3 * MB },
  ])('no longer blocks a full store: %j', async ({ bytes, room, ...setting }) => {
    const { line, steps, upload, states, stored } = await start(setting);
    const before = line.storedBytes;
    line.capacity = before + room;
    await upload('large', 'small', noise(bytes));
    await until(() => hasCode(steps.ledger.retries.problem, 'full'));
    await steps.edit('deletion', 'Delete old', { kind: 'remove', paths: ['/old'] });
    await steps.cancel('large');
    expect(await states()).toEqual(['cancelled', 'stored']);
    expect([await stored(), steps.ledger.retries.problem]).toEqual([{}, undefined]);
    expect(line.storedBytes - before).toBeLessThan(0.2 * MB);
    await steps.undo('undo');
    await upload('next', 'next');
    await states();
    expect(await stored()).toEqual({ ...OLD, '/next0': 'next' });
  });

  test.each(['cut', 'hung'] as const)(
    'is not sent after a line was %s, even by the next tab',
    async (state) => {
      const tab = await start();
      tab.line.state = state;
      await tab.upload('large', noise(3 * MB));
      await until(() => tab.step('large')?.kept === true);
      await tab.steps.edit('made', 'Make new', { kind: 'mkdir', path: '/new' });
      await tab.steps.cancel('large');
      const journalBytes = () =>
        [...(tab.journal?.segments.values() ?? [])].reduce((sum, { length }) => sum + length, 0);
      await until(() => journalBytes() < 0.1 * MB && tab.steps.ledger.steps.every(({ kept }) => kept));
      await tab.steps.ledger.keep();
      const next = await tab.close();
      expect(await next.states()).toEqual(['cancelled', 'stored']);
      expect(await next.stored()).toEqual({ ...OLD, '/new/': '' });
      expect(next.line.counts.bytesUp).toBeLessThan(0.3 * MB);
    },
  );

  test.each([true, false])(
    'can be made again after its commit was cut off, with a journal: %s',
    async (hasJournal) => {
      const { line, steps, upload, states, stored } = await start({ hasJournal });
      const content = noise(1.05 * MB);
      const put = line.put.bind(line);
      // Its one full image arrives, and the commit with the rest does not.
      const cutting = vi
        .spyOn(line, 'put')
        .mockImplementation((label, png, options) =>
          png.length > 0.7 * MB
            ? put(label, png, options)
            : Promise.reject(new FfsError('restricted', 'No answer.')),
        );
      await upload('large', content);
      await until(() => steps.ledger.retries.problem !== undefined);
      cutting.mockRestore();
      await steps.cancel('large');
      await states();
      await upload('again', content);
      expect(await states()).toEqual(['cancelled', 'stored']);
      expect((await stored())['/again0'] === content).toBe(true);
    },
  );

  test('leaves a browser whose storage it has filled', async () => {
    const { line, steps, step, upload, states, mend, journal } = await start();
    line.state = 'cut';
    await upload('large', noise(2 * MB));
    await until(() => step('large')?.kept === true);
    vi.spyOn(journal as TabJournal, 'save').mockRejectedValue(new Error('No room.'));
    line.state = 'good';
    await steps.cancel('large');
    mend();
    expect([await states(), journal?.segments.size]).toEqual([['cancelled'], 0]);
  });

  test.each([true, false])('leaves the uploads around it whole, with a journal: %s', async (hasJournal) => {
    const tab = await start({ hasJournal });
    const [first, shared, last] = [1.5, 1.5, 0.3].map((size) => noise(size * MB));
    tab.line.capacity = tab.line.storedBytes + 1.2 * MB;
    tab.line.state = 'deaf';
    await tab.upload('first', first);
    await tab.upload('large', shared + noise(2 * MB));
    await tab.upload('last', shared, last);
    await until(
      () => tab.steps.ledger.retries.problem !== undefined && tab.step('large')?.phase !== 'waiting',
    );
    await tab.steps.cancel('large');
    tab.line.capacity = Infinity;
    await until(() => {
      tab.mend();
      return tab.step('last')?.state !== 'pending';
    });
    expect(await tab.states()).toEqual(['stored', 'cancelled', 'stored']);
    const stored = await tab.stored();
    expect(Object.keys(stored).sort()).toEqual(['/first0', '/last0', '/last1', '/old']);
    expect([stored['/first0'] === first, stored['/last0'] === shared]).toEqual([true, true]);
  });
});

describe('freeing space at once', () => {
  const content = noise(4 * MB);

  /** Its start has been committed. `goOn` lets it read the rest. */
  async function amidUpload(given?: Awaited<ReturnType<typeof start>>, text = content) {
    const tab = given ?? (await start());
    const file = new File([text], 'x');
    const slice = file.slice.bind(file);
    let goOn: (() => void) | undefined;
    vi.spyOn(file, 'slice').mockImplementation((from, to) => {
      const piece = slice(from, to);
      if (!from || goOn) return piece;
      const bytes = new Promise<void>((resolve) => (goOn = resolve)).then(() => piece.arrayBuffer());
      return { arrayBuffer: () => bytes } as Blob;
    });
    await tab.steps.upload('x', 'Upload x', {
      folder: '/',
      uploads: [{ path: 'x', file }],
      taken: [],
      onClash: 'keep-both',
    });
    await until(() => goOn !== undefined);
    await tab.volume.commit();
    return { ...tab, goOn: goOn as () => void };
  }

  test.each<[string, (tab: Awaited<ReturnType<typeof amidUpload>>) => Promise<unknown>]>([
    ['in its tab', ({ steps }) => steps.collect({ graceMs: 0 })],
    ['as it ends', ({ steps, goOn }) => steps.collect({ graceMs: 0, onProgress: goOn })],
    [
      'in another tab',
      async ({ line, volume }) => {
        await (await openTab(line)).steps.collect({ graceMs: 0 });
        await volume.refresh();
      },
    ],
  ])('loses nothing of an upload under way: %s', async (_, free) => {
    const tab = await amidUpload();
    await free(tab);
    tab.goOn();
    expect([await tab.states(), tab.step('x')?.error]).toEqual([['stored'], undefined]);
    expect((await tab.stored())['/x'] === content).toBe(true);
  });

  test('spares what an upload sends meanwhile, which no journal could send again', async () => {
    const long = content + noise(2 * MB);
    const { line, steps, goOn, states, stored } = await amidUpload(await start({ hasJournal: false }), long);
    const list = line.list.bind(line);
    vi.spyOn(line, 'list').mockImplementationOnce(async function* (...listing) {
      const sent = line.storedBytes;
      goOn();
      await until(() => line.storedBytes > sent + 0.7 * MB);
      yield* list(...listing);
    });
    await steps.collect({ graceMs: 0 });
    expect(await states()).toEqual(['stored']);
    expect((await stored())['/x'] === long).toBe(true);
  });

  /** `/a0` and `/b0` are in the snapshot S, and deleted. */
  async function withDeleted(a = noise(0.1 * MB)) {
    const tab = await start();
    const { steps, volume } = tab;
    const history = partOf(volume, 'history');
    await tab.upload('a', a);
    await tab.upload('b', 'b');
    await tab.states();
    await history.createSnapshot('S');
    await steps.edit('deletion', 'Delete both', { kind: 'remove', paths: ['/a0', '/b0'] });
    await tab.states();
    const rows = await history.deleted();
    const rowsAt = (at: string) => rows.filter(({ path }) => path === at);
    const free = (onProgress?: () => void) =>
      steps.collect({ graceMs: 0, keepVersions: true, deleteForGood: rowsAt('/a0'), onProgress });
    return { ...tab, history, rowsAt, free };
  }

  test.each(['before', 'after'])(
    'that gets no answer loses no upload of the same data begun %s',
    async (when) => {
      const tab = await withDeleted(content);
      const goOn = when === 'before' ? (await amidUpload(tab)).goOn : () => tab.upload('x', content);
      const deafen = () => void Object.assign(tab.line, { state: 'deaf' });
      await expect(tab.free(deafen)).rejects.toThrow('No answer.');
      tab.mend();
      await goOn();
      await tab.states();
      expect([tab.step('x')?.state, tab.step('x')?.error]).toEqual(['stored', undefined]);
      expect(Object.values(await tab.stored()).includes(content)).toBe(true);
    },
  );

  test('shows at once beside an upload that waits for room', async () => {
    const [freed, waiting] = [noise(1.5 * MB), noise(1.5 * MB)];
    const { line, steps, history, upload, free, mend, states, step, stored } = await withDeleted(freed);
    line.capacity = line.storedBytes + 1.2 * MB;
    await upload('waiting', waiting);
    await until(() => hasCode(steps.ledger.retries.problem, 'full'));
    await free();
    expect((await history.deleted()).map(({ path }) => path)).toEqual(['/b0']);
    line.capacity = Infinity;
    mend();
    await states();
    await upload('again', freed);
    await states();
    expect(step('again')?.error).toBeUndefined();
    const files = await stored();
    expect([files['/waiting0'] === waiting, files['/again0'] === freed]).toEqual([true, true]);
  });

  test('does not bring back what is deleted for good meanwhile', async () => {
    const { steps, history, rowsAt, free, stored } = await withDeleted();
    let meanwhile: Promise<unknown> | undefined;
    await free(() => {
      meanwhile ??= steps.deleteForGood('second', 'Delete b0 for good', rowsAt('/b0'));
    });
    await meanwhile;
    expect([await history.deleted(), await stored()]).toEqual([[], OLD]);
  });

  test('does not bring back a snapshot that is deleted meanwhile', async () => {
    const { steps, history, free } = await withDeleted();
    let meanwhile: Promise<void> | undefined;
    await free(() => {
      meanwhile ??= steps.perform('snapshot', 'Delete S', () => history.deleteSnapshot('S'));
    });
    await meanwhile;
    expect((await history.log()).filter(({ kind }) => kind === 'snapshot')).toEqual([]);
  });

  test('holds back a step that could bring back what it frees', async () => {
    const { steps, volume, states, stored } = await start();
    await steps.edit('deletion', 'Delete old', { kind: 'remove', paths: ['/old'] });
    await states();
    const freeing = steps.collect({ graceMs: 0, deleteForGood: await volume.history?.deleted() });
    await expect(steps.undo('undo')).rejects.toMatchObject({ code: 'ENOENT' });
    await freeing;
    expect(await stored()).toEqual({});
  });
});

test('deleting for good that fails says which links it ends', async () => {
  const { line, steps, step, volume, states, mend } = await start();
  const shares = partOf(volume, 'shares');
  await shares.create('/old');
  await steps.edit('deletion', 'Delete old', { kind: 'remove', paths: ['/old'] });
  await states();
  const rows = await partOf(volume, 'history').deleted();
  line.state = 'cut';
  await expect(steps.deleteForGood('id', 'Delete old for good', rows)).rejects.toMatchObject({
    code: 'restricted',
  });
  mend();
  await steps.ledger.store();
  expect([step('id')?.error, await shares.list()]).toEqual([
    'No answer. The links to /old may end all the same.',
    [],
  ]);
});

test('an upload does not wait for a store that hangs', async () => {
  const tab = await start();
  // What the store has read so far must not have brought the index along.
  const other = await openVolume(tab.line, secret, options);
  await other.writeFile('/big', random.bytes(0.9 * MB));
  await other.commit();
  for (const name of ['a', 'b']) {
    await other.mkdir(`/${name}`);
    await other.commit();
  }
  const next = await openTab(tab.line);
  tab.line.state = 'hung';
  await next.upload('new', noise(50_000));
  await until(() => next.step('new')?.kept === true);
});

describe('a closed tab', () => {
  async function closedDuring(make: (steps: Steps) => Promise<unknown>, cancels = false) {
    const tab = await start();
    tab.line.state = 'mute';
    make(tab.steps).catch(() => {});
    await until(() => tab.line.waiting > 0);
    await tab.steps.ledger.keep();
    if (cancels) await tab.steps.cancel('id');
    const next = await tab.close();
    const [state] = await next.states();
    const { history, shares } = await openVolume(next.line, secret, options);
    const snapshots = (await history?.log())?.filter(({ kind }) => kind === 'snapshot');
    return { state, links: (await shares?.list())?.length, snapshots: snapshots?.length };
  }

  test('leaves no link that it never showed', async () => {
    const share = (steps: Steps) => steps.share('id', 'Share old', '/old', {});
    expect(await closedDuring(share)).toEqual({ state: 'failed', links: 0, snapshots: 0 });
  });

  test('leaves a snapshot only if it was not cancelled, and the next tab says which', async () => {
    const take = (steps: Steps) => steps.snapshot('id', 'Take s', 's');
    expect(await closedDuring(take)).toEqual({ state: 'stored', links: 0, snapshots: 1 });
    expect(await closedDuring(take, true)).toEqual({ state: 'cancelled', links: 0, snapshots: 0 });
  });

  test('leaves no snapshot that it showed as failed', async () => {
    const tab = await start();
    tab.line.state = 'deaf';
    await expect(tab.steps.snapshot('id', 'Take s', 's')).rejects.toThrow('No answer');
    const next = await tab.close();
    await expect
      .poll(async () => (await next.volume.history?.log())?.map(({ name }) => name))
      .not.toContain('s');
  });
});
