import { FfsError } from '@ffs/core';
import { Random } from '@ffs/core/testing';
import { expect, test } from 'vitest';
import { isWithin } from '../src/paths.ts';
import { contentsOf, fileAt, prepare } from './support.ts';

async function start(files: Record<string, string>) {
  const tab = await prepare(files);
  const { history, shares } = tab.volume;
  if (!history || !shares) throw new Error('The volume is not a native one.');
  await history.createSnapshot('S');
  return {
    ...tab,
    shares,
    remove: (path: string) => tab.edit({ kind: 'remove', paths: [path] }),
    move: (from: string, to: string) => tab.edit({ kind: 'move', moves: [{ from, to }], onClash: 'replace' }),
    save: (name: string, text: string) =>
      tab.upload({ uploads: [fileAt(name, text)], taken: [name], onClash: 'replace' }),
    history,
    rows: async () => (await history.deleted()).map(({ path, stat }) => `${path} ${stat.size}`),
    /** Takes a file's own earlier versions too, unless `takes` says otherwise. Gives what stays. */
    async forGood(path: string, takes = ({ isSameFile }: { isSameFile: boolean }) => isSameFile) {
      const [row] = (await history.deleted()).filter((row) => row.path === path);
      const leftovers = await history.deleteForGood([{ ...row, earlier: row.earlier.filter(takes) }]);
      return leftovers.map(({ where, path }) => `${where} ${path}`).sort();
    },
    /** As an editor saves on a mount. */
    async saveOver(path: string, text: string) {
      await tab.write({ '/temporary': text });
      await tab.volume.rename('/temporary', path);
      await tab.volume.commit();
    },
    async everywhere() {
      const states = await Promise.all((await history.log()).map(({ name }) => history.at(name)));
      const all = await Promise.all([tab.volume, ...states].map((files) => contentsOf(files)));
      return [...new Set(all.flatMap(Object.values))].filter(Boolean).sort();
    },
    snapshot: async () => contentsOf(await history.at('S')),
    links: async () => (await shares.list()).map(({ path }) => path),
  };
}

test('deleting for good spares the file that a move had replaced', async () => {
  const tab = await start({ '/a/x': 'P', '/b/x': 'Q' });
  await tab.move('/b/x', '/a/x');
  await tab.remove('/a/x');
  expect(await tab.forGood('/a/x')).toEqual(['history /a/x']);
  expect((await tab.snapshot())['/a/x']).toBe('P');
});

test('a file moved into a folder goes with it from snapshots and links', async () => {
  const tab = await start({ '/x': 'SECRET', '/d/j': 'j' });
  await tab.shares.create('/x');
  await tab.move('/x', '/d/x');
  await tab.remove('/d');
  expect(await tab.forGood('/d')).toEqual([]);
  expect([await tab.snapshot(), await tab.links()]).toEqual([{}, []]);
});

test('deleting for good spares a frozen link to an earlier file of the name', async () => {
  const tab = await start({ '/x': 'P' });
  await tab.shares.create('/x');
  await tab.remove('/x');
  await tab.save('x', 'Q');
  await tab.remove('/x');
  expect(await tab.forGood('/x')).toEqual(['history /x', 'link /x']);
  expect(await tab.links()).toEqual(['/x']);
});

test('deleting for good spares the past of a file that was moved out and has its own row', async () => {
  const tab = await start({ '/d/keep': 'V1', '/d/junk': 'j' });
  await tab.move('/d/keep', '/keep');
  await tab.save('keep', 'V2');
  await tab.remove('/d');
  await tab.remove('/keep');
  await tab.forGood('/d');
  expect((await tab.snapshot())['/d/keep']).toBe('V1');
});

test('deleting for good spares the past of a file that lives on as a hard link', async () => {
  const tab = await start({ '/a': 'V1' });
  await tab.save('a', 'V2');
  await tab.volume.link('/a', '/b');
  await tab.volume.commit();
  await tab.remove('/a');
  await tab.forGood('/a');
  expect((await tab.snapshot())['/a']).toBe('V1');
});

test('deleting for good spares a later file of the name, which has a row of its own', async () => {
  const tab = await start({ '/x': 'junk' });
  await tab.remove('/x');
  await tab.save('x', 'precious');
  await tab.move('/x', '/y');
  await tab.remove('/y');
  await tab.forGood('/x');
  expect(await tab.snapshot()).toEqual({});
  expect(await tab.volume.history?.deleted()).toMatchObject([{ path: '/y', stat: { size: 8 } }]);
});

test('deleting for good spares a file that a restore had displaced', async () => {
  const tab = await start({ '/x': 'junk' });
  await tab.remove('/x');
  await tab.save('x', 'precious');
  await tab.edit({ kind: 'restore', moment: 'S', items: [{ path: '/x' }], onClash: 'replace' });
  await tab.remove('/x');
  await tab.forGood('/x');
  expect(await tab.volume.history?.deleted()).toMatchObject([{ path: '/x', stat: { size: 8 } }]);
});

test.each(['present', 'deleted', 'replaced'])(
  'deleting for good spares a restored twin that is %s',
  async (fate) => {
    const tab = await start({ '/draft': 'old' });
    await tab.move('/draft', '/final');
    await tab.edit({ kind: 'restore', moment: 'S', items: [{ path: '/draft' }] });
    await tab.save('final', 'precious');
    if (fate !== 'present') await tab.remove('/final');
    if (fate === 'replaced') await tab.save('final', 'another');
    await tab.remove('/draft');
    expect(await tab.forGood('/draft')).toEqual([`${fate === 'present' ? fate : 'history'} /final`]);
    expect(await tab.everywhere()).toEqual(expect.arrayContaining(['old', 'precious']));
  },
);

test('only the earlier versions that were listed and chosen go', async () => {
  const tab = await start({ '/x': 'first' });
  await tab.shares.create('/x');
  await tab.saveOver('/x', 'second');
  await tab.save('x', 'third, longer');
  await tab.move('/x', '/y');
  await tab.remove('/y');
  expect((await tab.history.deleted())[0].earlier).toMatchObject([
    { path: '/x', stat: { size: 6 }, isSameFile: true },
    { path: '/x', stat: { size: 5 }, isSameFile: false },
  ]);
  expect(await tab.forGood('/y', () => false)).toEqual(['history /x', 'link /x']);
  expect(await tab.everywhere()).toEqual(['first', 'second']);
  expect(await tab.forGood('/x', () => true)).toEqual([]);
  expect([await tab.everywhere(), await tab.links(), await tab.rows()]).toEqual([[], [], []]);
});

test('what an editor saved over is named if it stays, even under a name that is taken again', async () => {
  const tab = await start({ '/x': 'secret', '/d/j': 'j' });
  await tab.saveOver('/x', 'secret, edited');
  await tab.move('/x', '/d/x');
  await tab.save('x', 'other');
  await tab.remove('/d');
  expect(await tab.forGood('/d')).toEqual(['history /x']);
});

test('a restored copy does not shield the newer content, and is named', async () => {
  const tab = await start({ '/x': 'old' });
  await tab.save('x', 'secret');
  await tab.edit({ kind: 'restore', moment: 'S', items: [{ path: '/x', target: '/copy' }] });
  await tab.remove('/x');
  expect(await tab.forGood('/x')).toContain('present /copy');
  expect(await tab.everywhere()).toEqual(['old']);
});

test('a file that was deleted, restored and deleted again goes at once', async () => {
  const tab = await start({ '/x': 'first' });
  await tab.save('x', 'second');
  await tab.remove('/x');
  await tab.undo();
  await tab.remove('/x');
  expect([await tab.forGood('/x'), await tab.everywhere()]).toEqual([[], []]);
});

test('a file that was moved over the chosen one by mistake, and moved back, keeps its past', async () => {
  const tab = await start({ '/a/x': 'junk', '/b/x': 'precious' });
  await tab.move('/b/x', '/a/x');
  await tab.undo();
  for (const path of ['/b/x', '/a/x']) await tab.remove(path);
  await tab.forGood('/a/x', () => true);
  expect(await tab.snapshot()).toEqual({ '/a/': '', '/b/x': 'precious' });
});

test('each side of a conflict stays while only the other is chosen', async () => {
  const tab = await start({ '/x': 'base' });
  const other = await tab.open();
  await other.writeFile('/x', Buffer.from('theirs'));
  await tab.save('x', 'mine');
  await other.commit();
  await tab.volume.refresh();
  const { '/x': winner, ...rest } = await contentsOf(tab.volume);
  const [copy] = Object.keys(rest);
  for (const path of [copy, '/x']) await tab.remove(path);
  expect(await tab.forGood(copy, () => true)).toContain('history /x');
  expect(await tab.everywhere()).toEqual(expect.arrayContaining(['base', winner]));
  await tab.forGood('/x');
  expect(await tab.everywhere()).toEqual([]);
});

test('a message goes only if it names the file', async () => {
  const tab = await start({ '/a': 'junk' });
  await tab.remove('/a');
  for (const [i, message] of ['Final tax return', 'Saved “a”', 'aを保存'].entries()) {
    await tab.volume.mkdir(`/${i}`);
    await tab.volume.commit({ message });
  }
  await tab.forGood('/a');
  expect((await tab.history.log()).slice(0, 3).map(({ message }) => message)).toEqual([
    '',
    '',
    'Final tax return',
  ]);
});

test('deleting for good can be cancelled while it waits to begin', async () => {
  const tab = await start({ '/x': 'precious' });
  await tab.remove('/x');
  const deleting = tab.steps.deleteForGood('id', 'Delete x for good', await tab.history.deleted());
  await tab.steps.cancel('id');
  await expect(deleting).rejects.toMatchObject({ code: 'cancelled' });
  expect([(await tab.settled('id')).state, await tab.everywhere()]).toEqual(['cancelled', ['precious']]);
});

test('a row that is out of date removes nothing', async () => {
  const tab = await start({ '/x': 'junk' });
  await tab.remove('/x');
  const rows = await tab.history.deleted();
  await tab.save('x', 'precious');
  await tab.remove('/x');
  await expect(tab.history.deleteForGood(rows)).rejects.toMatchObject({ code: 'EBUSY' });
  expect(await tab.everywhere()).toEqual(['junk', 'precious']);
});

test.each([0, 1, 2, 3, 4, 5])(
  'after random changes, only what is shown goes, and the rest is named: %i',
  async (seed) => {
    const random = new Random(seed);
    const tab = await start({ '/a': 'a', '/d/b': 'bb' });
    const name = () => random.pick(['/a', '/b', '/d', '/e', '/d/a', '/d/b', '/e/a']);
    let size = 2;
    for (let round = 0; round < 40; round++) {
      const moment = random.pick(await tab.history.log()).name;
      const act = random.pick<() => Promise<unknown>>([
        () => tab.save(name().slice(1), 'x'.repeat(++size)),
        () => tab.saveOver(name(), 'x'.repeat(++size)),
        () => tab.move(name(), name()),
        () => tab.remove(name()),
        () => tab.undo(),
        () => tab.edit({ kind: 'restore', moment, items: [{ path: name(), target: name() }] }),
      ]);
      await act().catch((error) => expect(error).toBeInstanceOf(FfsError));
      const row = round % 4 === 3 && random.pick(await tab.history.deleted());
      if (!row) continue;
      // Every content has a size of its own.
      const then = Object.entries(await contentsOf(await tab.history.at(row.moment)));
      const last = then
        .filter(([path, text]) => text && isWithin(path, row.path))
        .map(([, text]) => text.length);
      const shown = [...last, ...row.earlier.map(({ stat }) => stat.size)];
      const look = async () => ({
        present: await contentsOf(tab.volume),
        sizes: (await tab.everywhere()).map(({ length }) => length),
      });
      const before = await look();
      const leftovers = await tab.history.deleteForGood([row]);
      const after = await look();
      expect(after.present).toEqual(before.present);
      expect(after.sizes).toEqual(
        expect.arrayContaining(before.sizes.filter((size) => !shown.includes(size))),
      );
      if (leftovers.length === 0) expect(after.sizes.filter((size) => shown.includes(size))).toEqual([]);
    }
  },
);
