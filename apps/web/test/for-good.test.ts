import { expect, test } from 'vitest';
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
    forGood: (path: string) => history.forgetAll([path], { onlyDeleted: true }),
    snapshot: async () => contentsOf(await history.at('S')),
    links: async () => (await shares.list()).map(({ path }) => path),
  };
}

test('deleting for good spares the file that a move had replaced', async () => {
  const tab = await start({ '/a/x': 'P', '/b/x': 'Q' });
  await tab.move('/b/x', '/a/x');
  await tab.remove('/a/x');
  await tab.forGood('/a/x');
  expect((await tab.snapshot())['/a/x']).toBe('P');
});

test('a file moved into a folder goes with it from snapshots and links', async () => {
  const tab = await start({ '/x': 'SECRET', '/d/j': 'j' });
  await tab.shares.create('/x');
  await tab.move('/x', '/d/x');
  await tab.remove('/d');
  await tab.forGood('/d');
  expect([await tab.snapshot(), await tab.links()]).toEqual([{}, []]);
});

test('deleting for good spares a frozen link to an earlier file of the name', async () => {
  const tab = await start({ '/x': 'P' });
  await tab.shares.create('/x');
  await tab.remove('/x');
  await tab.save('x', 'Q');
  await tab.remove('/x');
  await tab.forGood('/x');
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

test('a file that was restored beside its renamed self is deleted for good only together with that', async () => {
  const tab = await start({ '/draft': 'old' });
  await tab.move('/draft', '/final');
  await tab.edit({ kind: 'restore', moment: 'S', items: [{ path: '/draft' }] });
  for (const path of ['/draft', '/final']) await tab.remove(path);
  await expect(tab.forGood('/draft')).rejects.toThrow('together');
  await tab.volume.history?.forgetAll(['/draft', '/final'], { onlyDeleted: true });
  expect(await tab.snapshot()).toEqual({});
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

test('deleting for good is refused if it would take a twin whose name has been taken since', async () => {
  const tab = await start({ '/draft': 'old' });
  await tab.move('/draft', '/final');
  await tab.edit({ kind: 'restore', moment: 'S', items: [{ path: '/draft' }] });
  await tab.save('final', 'precious');
  for (const path of ['/final', '/draft']) await tab.remove(path);
  await tab.save('final', 'another');
  await expect(tab.forGood('/draft')).rejects.toMatchObject({ code: 'EEXIST' });
});
