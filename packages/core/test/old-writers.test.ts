import { expect, it } from 'vitest';
import { withDots } from '../src/commits/seen.ts';
import { randomId, WRITER_BYTES } from '../src/dot.ts';
import type { Writer } from '../src/engine/writer.ts';
import { DAY, MINUTE } from '../src/time.ts';
import { MemoryJournal, testPlatform } from './support/index.ts';
import { engineOf } from './support/internals.ts';
import { type Native, namesIn, newVolume, text } from './support/volumes.ts';

const WARNING = expect.stringContaining('may also stay where they were');
const NEW = { password: 'a new password' };

/** Commits as if 200 writers had come and gone, which moves the older ones to the tree. */
async function addWriters(engine: Writer, clock: number) {
  await engine.prepare(async (draft) => {
    const dots = Array.from({ length: 200 }, () => ({ writer: randomId(testPlatform, WRITER_BYTES), clock }));
    draft.amend({ clock, seen: withDots(draft.state.seen, dots) });
  });
  await engine.commit();
}

it.each(['before', 'after'])(
  'warns of an undone removal when a volume hears of a collection only %s it commits',
  async (when) => {
    const test = await newVolume({ retention: { hours: 0, days: 0, months: 0 } });
    const { store, volume, open, warnings } = test;
    await volume.writeFile('/old', text('old'));
    await volume.commit();
    for (const clock of [100, 200, 300]) await addWriters(await engineOf(test), clock);
    // The mount would keep a tree that lay in its head's image.
    const other = await open();
    await other.mkdir('/later');
    await other.commit();
    const mount = await open({ journal: new MemoryJournal() });
    await mount.remove('/old');
    await mount.sync();
    await addWriters(await engineOf(test), 400);
    for (let i = 0; i < 3; i++) {
      await (await open()).upkeep.collect();
      store.skewMs += 8 * DAY;
    }
    if (when === 'before') await mount.refresh();
    await mount.commit();
    expect([await namesIn(await open()), warnings]).toEqual([['later', 'old'], [WARNING]]);
  },
);

it.each(['a concurrent commit', 'a rollback', 'a later commit', 'nothing'])(
  'lets a journal from before a rekey remove only what it has seen, after %s',
  async (event) => {
    const test = await newVolume();
    const { store, volume, open, warnings } = test;
    const addFile = async (writer: Native, path: string) => {
      await writer.writeFile(path, text(path));
      await writer.commit();
    };
    await addFile(volume, '/old');
    const [backup, straggler] = [new Map(store.files), await open()];
    for (let i = 0; i < 3; i++) await addWriters(await engineOf(test), 100);
    const journal = new MemoryJournal();
    const mount = await open({ journal });
    await mount.remove('/old');
    await mount.sync();

    if (event !== 'nothing') {
      const seenByMount = new Map(store.files);
      const restore = () => {
        for (const file of seenByMount) store.files.set(...file);
      };
      for (const name of seenByMount.keys()) store.files.delete(name);
      for (const file of backup) store.files.set(...file);
      await addFile(straggler, '/unseen');
      if (event === 'a later commit') restore();
      for (let i = 0; i < 3; i++) await addWriters(await engineOf(test), 100);
      if (event === 'a concurrent commit') restore();
    }
    store.skewMs += MINUTE;
    await (await open()).keys.rekey(NEW.password);
    await (await open(NEW)).recover(journal);
    const names = await namesIn(await open(NEW));
    if (event === 'nothing') expect([names, warnings]).toEqual([[], []]);
    else expect([names, warnings]).toEqual([['old', 'unseen'], expect.arrayContaining([WARNING])]);
  },
);
