import { describe, expect, it } from 'vitest';
import { FfsError, type PutOptions } from '../src/index.ts';
import { DAY } from '../src/time.ts';
import { MemoryJournal, MemoryStore } from './support/index.ts';
import { filesOfKind } from './support/internals.ts';
import { Random } from './support/random.ts';
import { bytesOf, sha256, text, textOf, treeOf, volumeIn } from './support/volumes.ts';

const random = new Random('journal');

class OutageStore extends MemoryStore {
  isDown = false;
  /** Uploads wait for it. */
  backlog: Promise<unknown> | undefined;

  override async put(label: string, png: Uint8Array, options?: PutOptions) {
    await new Promise(setImmediate);
    await this.backlog;
    if (this.isDown) throw new FfsError('unreachable', 'The store is down.');
    return super.put(label, png, options);
  }
}

describe.each([true, false])('a journal (local store: %s)', (local) => {
  const setUp = () => volumeIn(new OutageStore({ imageBytes: 300_000, local }));

  it('takes writes up to its limit while the store is down, and they are published days later', async () => {
    const { store, open } = await setUp();
    const journal = new MemoryJournal();
    const volume = await open({ journal, journalBytes: 4_000_000 });
    store.isDown = true;
    const written = new Map<string, string>();
    const fill = async () => {
      for (let i = 0; i < 40; i++) {
        const content = random.bytes(250_000);
        await volume.writeFile(`/${i}`, content);
        await volume.sync();
        written.set(`/${i}`, sha256(content));
      }
    };
    await expect(fill()).rejects.toMatchObject({ code: 'full' });
    await expect(volume.commit()).rejects.toMatchObject({ code: 'unreachable' });
    expect(written.size).toBeGreaterThan(14);

    Object.assign(store, { isDown: false, skewMs: 3 * DAY });
    await volume.refresh();
    await volume.commit();
    expect(await treeOf(await open())).toEqual(written);
    expect(journal.segments.size).toBe(0);
  });

  it('is published after a poll has found the store empty', async () => {
    const { store, open } = await setUp();
    const journal = new MemoryJournal();
    const mount = await open({ journal });
    const images = [...store.files];
    store.files.clear();
    await mount.writeFile('/file', text('acknowledged'));
    await expect(mount.refresh()).rejects.toMatchObject({ code: 'no-volume' });
    await mount.sync();
    await expect(mount.commit()).rejects.toMatchObject({ code: 'no-volume' });

    for (const [name, image] of images) store.files.set(name, image);
    await (await open()).recover(journal);
    expect(await textOf(await open(), '/file')).toBe('acknowledged');
  });

  it('that a mount could not publish at first may be taken away by another process', async () => {
    const { store, open } = await setUp();
    const [left, content] = [new MemoryJournal(), random.bytes(5000)];
    const dead = await open({ journal: left });
    await dead.writeFile('/file', content);
    await dead.sync();
    const mount = await open({ journal: new MemoryJournal() });
    store.isDown = true;
    await expect(mount.recover(left)).rejects.toMatchObject({ code: 'unreachable' });
    left.segments.clear();
    store.isDown = false;
    await mount.commit();
    expect(sha256(await bytesOf(await open(), '/file'))).toBe(sha256(content));
  });

  it('gives back all that was synced, while writes, syncs, commits and merges overlapped', async () => {
    const { open } = await setUp();
    const journal = new MemoryJournal();
    const [volume, other] = [await open({ journal }), await open()];
    const logs = await Promise.all([0, 1, 2].map((i) => volume.create(`/log ${i}`)));
    const contents: Uint8Array[][] = [[], [], []];
    let isWriting = true;
    const background = async (step: (round: number) => Promise<unknown>) => {
      for (let round = 0; isWriting; round++) await step(round).then(() => new Promise(setImmediate));
    };
    const busy = [
      background(() => volume.commit()),
      background(() => volume.refresh()),
      background((round) => other.writeFile('/other', text(String(round))).then(() => other.commit())),
    ];
    const append = async (i: number) => {
      for (let round = 0; round < 25; round++) {
        const piece = random.bytes(random.pick([10, 5000, 90_000]));
        await logs[i].write(logs[i].stat().size, piece);
        contents[i].push(piece);
        await volume.sync();
        await new Promise(setImmediate);
      }
    };
    await Promise.all([0, 1, 2].map(append));
    const atCrash = journal.copy();
    isWriting = false;
    const dead = volume.close();
    await Promise.allSettled([dead, ...busy]);

    await (await open()).recover(atCrash);
    const after = await open();
    expect([...(await treeOf(after)).keys()]).toEqual(['/log 0', '/log 1', '/log 2', '/other']);
    for (const [i, pieces] of contents.entries())
      expect(sha256(await bytesOf(after, `/log ${i}`))).toBe(sha256(Buffer.concat(pieces)));
    expect(await textOf(after, '/other')).toBe(await textOf(other, '/other'));
  });
});

it('a mount that is far ahead of its store ends with one commit', async () => {
  const test = await volumeIn(new OutageStore({ imageBytes: 300_000 }));
  const volume = await test.open({ journal: new MemoryJournal() });
  const write = (name: string) => volume.writeFile(name, random.bytes(3_000_000));
  await write('/first');
  const checkpoint = volume.commit({ version: 'none' });
  test.store.backlog = write('/second');
  await Promise.all([checkpoint, test.store.backlog.then(() => volume.commit({ message: 'last' }))]);
  expect(filesOfKind(test, 'commit')).toHaveLength(2);
  expect(await volume.history.log()).toMatchObject([{ message: 'last', files: 2 }]);
});
