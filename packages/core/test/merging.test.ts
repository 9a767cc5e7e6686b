import { describe, expect, it } from 'vitest';
import { type Native, newVolume, text, textOf, treeOf } from './support/volumes.ts';

type Change = (volume: Native) => Promise<unknown>;
const write = (path: string, content: string) => (volume: Native) => volume.writeFile(path, text(content));
const remove = (path: string) => (volume: Native) => volume.remove(path, { recursive: true });
const edit = (path: string, content: string) => async (volume: Native) => {
  const handle = await volume.open(path);
  await handle.write(0, text(content));
  await handle.close();
};

async function filesOf(volume: Native): Promise<string[]> {
  const paths = [...(await treeOf(volume))]
    .filter(([, content]) => content !== 'folder')
    .map(([path]) => path);
  const lines = paths.map(
    async (path) => `${path.replace(/ [0-9a-f]{8}\)/, ')')}=${await textOf(volume, path)}`,
  );
  return (await Promise.all(lines)).sort();
}

/** Two clients start from /d/x.txt and /d/y, and commit without seeing each other. */
async function concurrently(first: Change, second: Change, setUp?: Change) {
  const test = await newVolume();
  await test.volume.mkdir('/d');
  for (const change of [write('/d/x.txt', 'x'), write('/d/y', 'y'), setUp]) await change?.(test.volume);
  await test.volume.commit();
  const clients = [await test.open(), await test.open()];
  await Promise.all([first(clients[0]), second(clients[1])]);
  await Promise.all(clients.map((client) => client.commit()));
  const merged = await test.open();
  for (const client of clients) {
    await client.refresh();
    expect(await treeOf(client)).toEqual(await treeOf(merged));
  }
  return { ...test, merged, files: await filesOf(merged) };
}

describe('concurrent changes', () => {
  it.each<[string, Change, Change, string[]]>([
    [
      'adds and deletes both stay',
      async (v) => [await write('/d/a', 'a')(v), await remove('/d/y')(v)],
      async (v) => [await write('/d/b', 'b')(v), await remove('/d/x.txt')(v)],
      ['/d/a=a', '/d/b=b'],
    ],
    ['an edit beats a delete', write('/d/y', 'new'), remove('/d'), ['/d/y=new']],
    [
      'equal edits make no conflict',
      write('/d/y', 'same'),
      write('/d/y', 'same'),
      ['/d/x.txt=x', '/d/y=same'],
    ],
    [
      'a moved folder keeps its files',
      (v) => v.rename('/d', '/e'),
      write('/d/z', 'z'),
      ['/d/z=z', '/e/x.txt=x', '/e/y=y'],
    ],
    ['a move beats a delete', (v) => v.rename('/d', '/e'), remove('/d'), ['/e/x.txt=x', '/e/y=y']],
    [
      'two new folders of one name join',
      (v) => v.rename('/d', '/e'),
      async (v) => [await v.mkdir('/e'), await write('/e/z', 'z')(v)],
      ['/e/x.txt=x', '/e/y=y', '/e/z=z'],
    ],
    [
      'a folder keeps a name that a file also took',
      write('/n', 'file'),
      async (v) => [await v.mkdir('/n'), await write('/n/z', 'z')(v)],
      ['/d/x.txt=x', '/d/y=y', '/n (conflict)=file', '/n/z=z'],
    ],
  ])('%s', async (_, first, second, expected) => {
    expect((await concurrently(first, second)).files).toEqual(expected);
  });

  it('keep both edits, until the user settles it', async () => {
    const { merged, open, files } = await concurrently(write('/d/x.txt', 'one'), write('/d/x.txt', 'two'));
    expect(files.map((line) => line.split('=')[1]).sort()).toEqual(['one', 'two', 'y']);
    const { conflicts } = await merged.status();
    expect(conflicts).toEqual([expect.stringMatching(/^\/d\/x \(conflict [0-9a-f]{8}\)\.txt$/)]);
    const loser = await textOf(merged, conflicts[0]);
    await merged.rename(conflicts[0], '/d/x.txt');
    await merged.commit();
    expect(await filesOf(await open())).toEqual([`/d/x.txt=${loser}`, '/d/y=y']);
    expect((await merged.status()).conflicts).toEqual([]);
  });

  it('count the names of a hard link again', async () => {
    const link = (to: string) => (v: Native) => v.link('/d/y', to);
    const { merged, files } = await concurrently(
      link('/b'),
      async (v) => [await remove('/a')(v), await edit('/d/y', 'Y')(v)],
      link('/a'),
    );
    expect(files).toEqual(['/b=Y', '/d/x.txt=x', '/d/y=Y']);
    expect((await merged.stat('/b'))?.links).toBe(2);
  });

  it('put a write through a stale handle beside the newer file', async () => {
    const { volume, open } = await newVolume();
    await write('/log', 'old')(volume);
    await volume.commit();
    const handle = await volume.open('/log');
    const other = await open();
    await write('/log', 'theirs')(other);
    await other.commit();
    await volume.refresh();
    await handle.write(0, text('our'));
    await handle.close();
    expect(await filesOf(volume)).toEqual(['/log (conflict)=our', '/log=theirs']);
  });

  it.each([0, 1])('are merged although the folder that one of them replaces is lost (%i)', async (order) => {
    const { volume, store, open } = await newVolume();
    await volume.mkdir('/folder');
    await write('/folder/old', 'old')(volume);
    await volume.commit();
    const holder = [...store.files.values()].at(-1)?.name ?? '';
    await write('/top', 'top')(volume);
    await volume.commit();
    const writers = [await open(), await open()];
    await write('/folder/new', 'new')(writers[0]);
    await write('/beside', 'beside')(writers[1]);
    // The later clock decides which side a merge starts from.
    for (let i = 0; i < 5; i++) {
      await write('/top', 'top')(writers[order]);
      await writers[order].status();
    }
    const before = new Set(store.files.keys());
    await writers[0].commit();
    const withheld = [...store.files].filter(([name]) => !before.has(name));
    for (const [name] of withheld) store.files.delete(name);
    await writers[1].commit();
    for (const [name, file] of withheld) store.files.set(name, file);
    store.files.get(holder)?.bytes.fill(0, 200);
    const merged = await open();
    expect([merged.behind, await textOf(merged, '/folder/new'), await textOf(merged, '/beside')]).toEqual([
      undefined,
      'new',
      'beside',
    ]);
  });

  it('do not bring back a file after hundreds of writers', async () => {
    const { volume, open } = await newVolume();
    await write('/doomed', 'x')(volume);
    await volume.commit();
    const sleeper = await open();
    for (let i = 0; i < 130; i++) {
      const writer = await open();
      await (i === 0 ? remove('/doomed') : write('/count', String(i)))(writer);
      await writer.commit();
    }
    await write('/late', 'late')(sleeper);
    await sleeper.commit();
    expect(await filesOf(await open())).toEqual(['/count=129', '/late=late']);
  });
});
