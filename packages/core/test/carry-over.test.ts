import { describe, expect, it, vi } from 'vitest';
import { MIB } from '../src/bytes.ts';
import { withDots } from '../src/commits/seen.ts';
import { randomId, WRITER_BYTES } from '../src/dot.ts';
import { decode } from '../src/encoding/codec.ts';
import { DAY, MINUTE } from '../src/time.ts';
import { versionsCodec } from '../src/tree/entry.ts';
import { NativeVolume } from '../src/volume/native-volume.ts';
import { MemoryJournal, testPlatform } from './support/index.ts';
import { engineOf } from './support/internals.ts';
import { Random } from './support/random.ts';
import { bytesOf, type Native, namesIn, newVolume, text, textOf, treeOf } from './support/volumes.ts';

const random = new Random('carry over');
const NEW = { password: 'the new password' };
/** With a chunk every mebibyte, so that its list of chunks takes several nodes. */
const SPARSE_CHUNKS = 500;

async function writeAt(volume: Native, path: string, offset: number, bytes: Uint8Array) {
  const file = await volume.open(path);
  await file.write(offset, bytes);
  await file.close();
}

async function filled() {
  const test = await newVolume();
  const { volume } = test;
  await volume.mkdir('/wide/below', { parents: true });
  for (let i = 0; i < 400; i++) await volume.writeFile(`/wide/file ${i}`, random.bytes(40));
  await volume.writeFile('/wide/below/photo', random.bytes(5000));
  await volume.link('/wide/below/photo', '/linked');
  await volume.writeFile('/large', random.bytes(2 * MIB));
  await volume.commit();
  const journal = new MemoryJournal();
  return { ...test, journal, mount: await test.open({ journal }) };
}

const CHANGES: Record<string, (volume: Native) => Promise<unknown>> = {
  'a new file': (volume) => volume.writeFile('/wide/new', random.bytes(9000)),
  'a removal': (volume) => volume.remove('/wide/file 7'),
  'an edit in a large file': (volume) => writeAt(volume, '/large', 1.5 * MIB, text('edit')),
  'an edit of a file with two names': (volume) => writeAt(volume, '/linked', 10, text('edit')),
  'thumbnails and dates': async (volume) => {
    const derived = { thumbnail: text('small'), media: { taken: 1e12 } };
    for (const path of ['/wide/file 7', '/linked', '/large'])
      await volume.setDerived?.(path, derived, (await volume.stat(path)) ?? expect.fail(path));
  },
  'a moved file': (volume) => volume.rename('/large', '/wide/large'),
  'a moved folder': (volume) => volume.rename('/wide', '/moved'),
  'a moved and changed folder': async (volume) => {
    await volume.rename('/wide', '/moved');
    await volume.writeFile('/moved/file 399', text('edit'));
  },
  'a file equal to a stored one': async (volume) =>
    volume.writeFile('/copy', await bytesOf(volume, '/large')),
};

/** A stored file whose list of chunks takes several nodes, and a mount with an unsaved edit in its middle. */
async function withEditedSparseFile() {
  const { volume, open, warnings } = await newVolume();
  const file = await volume.create('/disk');
  for (let i = 0; i < SPARSE_CHUNKS; i++) await file.write(i * MIB, text(`block ${i}.`));
  await file.close();
  await volume.commit();
  const journal = new MemoryJournal();
  const mount = await open({ journal });
  await writeAt(mount, '/disk', 250 * MIB, text('BLOCK'));
  return { volume, open, warnings, journal, mount };
}

describe('a journal from before a rekey', () => {
  it.each(Object.entries(CHANGES))('is carried into the new volume: %s', async (_, change) => {
    const { volume, mount, journal, open, warnings } = await filled();
    await change(mount);
    await mount.sync();
    const expected = await treeOf(mount);
    await volume.keys.rekey('in between');
    const between = await open({ password: 'in between' });
    await between.writeFile('/elsewhere', text(''));
    expected.set('/elsewhere', (await treeOf(between)).get('/elsewhere') ?? '');
    await between.keys.rekey(NEW.password);

    for (const _ of [1, 2]) await (await open(NEW)).recover(journal.copy());
    const renewed = await open(NEW);
    expect(await treeOf(renewed)).toEqual(expected);
    expect([(await renewed.check({ readData: true })).ok, warnings]).toEqual([true, []]);
  });

  it('is mended in a folder that another device changed later', async () => {
    const { volume, mount, journal, open, warnings } = await filled();
    await mount.rename('/large', '/wide/below/large');
    await mount.sync();
    for (const name of ['one', 'two']) {
      await volume.writeFile(`/wide/below/${name}`, text(name));
      await volume.commit();
    }
    await mount.refresh();
    await mount.mkdir('/last');
    await mount.sync();
    const expected = await treeOf(mount);
    await volume.keys.rekey(NEW.password);
    await (await open(NEW)).recover(journal);
    expect(warnings).toEqual([]);
    expect(await treeOf(await open(NEW))).toEqual(expected);
  });

  async function withReusedBlocks(journalBytes?: number) {
    const test = await newVolume({ retention: { hours: 0, days: 0, months: 0 } });
    const content = Buffer.from(random.bytes(600_000));
    await test.volume.writeFile('/original', content);
    await test.volume.commit();
    const journal = new MemoryJournal();
    const mount = await test.open({ journal, journalBytes });
    await mount.writeFile('/copy', content);
    await mount.sync();
    return { ...test, content, journal, mount };
  }

  it.each([undefined, 300_000])(
    'keeps a file whose equal has since been removed (journal of %s bytes)',
    async (journalBytes) => {
      const { volume, open, journal, content, warnings } = await withReusedBlocks(journalBytes);
      for (const bytes of journal.segments.values())
        expect(Buffer.from(bytes).includes(content.subarray(0, 16))).toBe(false);
      await volume.history.forget('/original');
      await volume.keys.rekey(NEW.password);
      await (await open(NEW)).recover(journal.copy());
      expect([(await bytesOf(await open(NEW), '/copy')).equals(content), warnings]).toEqual([true, []]);
    },
  );

  it('holds the blocks that it reuses only until they are committed, and uploads none', async () => {
    const { store, mount, journal } = await withReusedBlocks();
    const before = store.counts.bytesUp;
    await mount.commit();
    expect(journal.segments.size).toBe(0);
    expect(store.counts.bytesUp - before).toBeLessThan(50_000);
  });

  it('keeps the untouched parts of a file whose list of chunks takes several nodes', async () => {
    const { volume, open, journal, mount } = await withEditedSparseFile();
    await mount.sync();
    await volume.keys.rekey(NEW.password);
    await (await open(NEW)).recover(journal);
    const disk = await (await open(NEW)).open('/disk');
    for (const [i, word] of [
      [5, 'block'],
      [250, 'BLOCK'],
      [499, 'block'],
    ] as const)
      expect(Buffer.from(await disk.read(i * MIB, 20)).toString()).toContain(`${word} ${i}.`);
  });

  it.each(['merged', 'separated', 'chosen'])(
    'fills no edit from a rival version of its file: %s',
    async (how) => {
      const { volume, open, warnings, journal, mount } = await withEditedSparseFile();
      for (const word of ['first', 'rival']) {
        await writeAt(volume, '/disk', 499 * MIB, text(word));
        await volume.commit();
      }
      if (how === 'chosen') await mount.commit();
      await mount.refresh();
      if (how === 'chosen') {
        await mount.rename(`/${(await namesIn(mount))[1]}`, '/disk');
        await writeAt(mount, '/disk', 5 * MIB, text('BLOCK'));
      } else if (how === 'separated') await mount.setAttributes('/disk', { mode: 0o600 });
      else await mount.mkdir('/later');
      await mount.sync();
      await volume.keys.rekey(NEW.password);
      await (await open(NEW)).recover(journal);
      const disk = await (await open(NEW)).open('/disk');
      expect(Buffer.from(await disk.read(499 * MIB, 5)).toString()).toBe('rival');
      expect(warnings).toEqual([expect.stringMatching(/changes to \/disk/)]);
    },
  );

  it.each([false, true])('undoes no removal at the edge of a node unless it says so: %s', async (isShort) => {
    const test = await filled();
    const { volume, mount, journal, open, warnings } = test;
    const { trees, state } = await engineOf(test);
    const [wide] = decode(versionsCodec, (await trees.get(state.root[0].tree, 'wide')) ?? expect.fail());
    const edge = `/wide/${(await trees.node(wide.tree ?? expect.fail())).items[1].key}`;
    await mount.remove(edge);
    await mount.sync();
    await volume.writeFile('/wide/file 1 more', text('more'));
    if (isShort) await volume.remove('/wide/file 1');
    const expected = await treeOf(volume);
    if (!isShort) expected.delete(edge);
    await volume.keys.rekey(NEW.password);
    await (await open(NEW)).recover(journal);
    expect(await treeOf(await open(NEW))).toEqual(expected);
    expect(warnings).toEqual(isShort ? [expect.stringContaining(edge)] : []);
  });

  it('keeps what is left of an edit whose file has since been replaced, and says so', async () => {
    const { volume, mount, journal, open, warnings } = await filled();
    await writeAt(mount, '/large', 1.5 * MIB, text('edit'));
    await mount.sync();
    await volume.writeFile('/large', text('replaced'));
    await volume.commit();
    await volume.history.forget('/large');
    await volume.writeFile('/large', text('replaced'));
    await volume.keys.rekey(NEW.password);
    await (await open(NEW)).recover(journal);
    const renewed = await open(NEW);
    expect(await textOf(renewed, '/large')).toBe('replaced');
    expect((await bytesOf(renewed, '/large.partial')).includes('edit')).toBe(true);
    expect(warnings).toEqual([expect.stringContaining('/large are lost')]);
  });

  it('names a lost change after later commits and journals too, until the file is written again', async () => {
    const { volume, mount, journal, open } = await filled();
    await writeAt(mount, '/large', 10, text('edit'));
    await mount.sync();
    await volume.history.forget('/large');
    await volume.keys.rekey(NEW.password);
    const renewed = await open(NEW);
    for (const _ of [1, 2]) await renewed.recover(journal.copy());
    await renewed.commit();
    expect(renewed.activity().lostFromJournals).toEqual(['/large']);
    await renewed.writeFile('/large', text('again'));
    await renewed.commit();
    expect(renewed.activity().lostFromJournals).toBeUndefined();
  });

  it.each<[string, (volume: Native) => Promise<void>, string[] | undefined]>([
    ['replaced', (volume) => volume.writeFile('/folder/below/file', text('two')), ['/kept']],
    ['removed', (volume) => volume.remove('/folder/below/file'), ['/kept']],
    ['added', (volume) => volume.writeFile('/folder/below/other', text('two')), undefined],
  ])(
    'names a moved folder only if it is short of a file, when one has since been %s',
    async (_, change, lost) => {
      const { volume, open } = await newVolume();
      await volume.mkdir('/folder/below', { parents: true });
      await volume.writeFile('/folder/below/file', text('one'));
      await volume.commit();
      const journal = new MemoryJournal();
      const mount = await open({ journal });
      await mount.rename('/folder', '/kept');
      await mount.sync();
      await change(volume);
      await volume.keys.rekey(NEW.password);
      const renewed = await open(NEW);
      await renewed.recover(journal);
      expect(renewed.activity().lostFiles).toEqual(lost);
    },
  );

  it('names such a folder also if the mount had merged the replacement', async () => {
    const { volume, open } = await newVolume();
    await volume.mkdir('/folder/below', { parents: true });
    await volume.writeFile('/folder/below/file', text('one'));
    await volume.commit();
    const journal = new MemoryJournal();
    const mount = await open({ journal });
    await mount.rename('/folder', '/kept');
    await volume.writeFile('/folder/below/file', text('two'));
    await volume.commit();
    await mount.refresh();
    await mount.writeFile('/kept/new', text(''));
    await mount.sync();
    await volume.keys.rekey(NEW.password);
    const renewed = await open(NEW);
    await renewed.recover(journal);
    expect(renewed.activity().lostFiles).toEqual(['/kept']);
  });

  it('keeps a further name of a file whose other names have since been removed', async () => {
    const { volume, mount, journal, open, warnings } = await filled();
    const content = await bytesOf(volume, '/linked');
    await mount.link('/linked', '/third');
    await mount.sync();
    for (const path of ['/linked', '/wide/below/photo']) await volume.remove(path);
    await volume.keys.rekey(NEW.password);
    await (await open(NEW)).recover(journal);
    expect([await bytesOf(await open(NEW), '/third'), warnings]).toEqual([content, []]);
  });
});

describe('changes that build on a commit which a rollback has removed', () => {
  async function rolledBack(change: (test: Awaited<ReturnType<typeof filled>>) => Promise<void>) {
    const test = await filled();
    const backup = [...test.store.files];
    await test.mount.writeFile('/lost', random.bytes(5000));
    await test.mount.commit();
    await change(test);
    const newer = [...test.store.files];
    test.store.files.clear();
    const bringBack = (files = newer) => {
      for (const [name, file] of files) test.store.files.set(name, file);
    };
    bringBack(backup);
    test.store.skewMs += MINUTE;
    return { ...test, bringBack };
  }

  it('are published from a journal, and the lost files are named', async () => {
    const { open, journal, warnings } = await rolledBack(async ({ mount }) => {
      await mount.writeFile('/kept', random.bytes(5000));
      await mount.sync();
    });
    await (await open()).recover(journal);
    const volume = await open();
    expect(await namesIn(volume)).toEqual(['kept', 'large', 'linked', 'wide']);
    expect((await volume.check({ readData: true })).ok).toBe(true);
    expect(warnings).toEqual([expect.stringContaining('/lost are lost')]);
  });

  it('are published although a file with two names is lost, or a part of one', async () => {
    const { open, journal, warnings } = await rolledBack(async ({ mount }) => {
      await mount.writeFile('/edited', random.bytes(MIB));
      await mount.link('/edited', '/edited too');
      await mount.commit();
      await mount.link('/lost', '/lost too');
      await writeAt(mount, '/edited', MIB, text('tail'));
      await mount.writeFile('/kept', random.bytes(5000));
      await mount.sync();
    });
    await (await open()).recover(journal);
    const volume = await open();
    const remains = ['edited too.partial', 'edited.partial'];
    expect(await namesIn(volume)).toEqual([...remains, 'kept', 'large', 'linked', 'wide']);
    expect((await bytesOf(volume, '/edited.partial')).subarray(MIB).toString()).toBe('tail');
    expect((await volume.check({ readData: true })).ok).toBe(true);
    expect(warnings).toEqual([expect.stringContaining('/edited, /edited too, /lost, /lost too are lost')]);
  });

  it('are published once, and remove nothing of the lost commits when those come back', async () => {
    const { open, journal, mount, bringBack } = await rolledBack(async ({ mount }) => {
      await mount.writeFile('/large', random.bytes(5000));
      await mount.commit();
      for (const path of ['/kept', '/removed later']) await mount.writeFile(path, random.bytes(5000));
      await mount.sync();
    });
    const volume = await open();
    await volume.recover(journal.copy());
    await volume.remove('/removed later');
    await volume.recover(journal);
    bringBack();
    const merged = await open();
    expect(await namesIn(merged)).toEqual(['kept', 'large', 'linked', 'lost', 'wide']);
    expect(await bytesOf(merged, '/large')).toEqual(await bytesOf(mount, '/large'));
  });

  it('remove nothing if the lost commit took them from the journal, and a collection has run since', async () => {
    const { store, volume, mount, journal, open } = await filled();
    const backup = new Map(store.files);
    await mount.writeFile('/wide/below/new', random.bytes(5000));
    await mount.sync();
    await mount.commit();
    const newer = [...store.files].filter(([name]) => !backup.has(name));
    for (const [name] of newer) store.files.delete(name);
    await volume.upkeep.collect();
    await volume.recover(journal);
    for (const [name, file] of newer) store.files.set(name, file);
    expect(await treeOf(await open())).toEqual(await treeOf(mount));
  });

  it('wait for the lost commit if that took a part of their journal', async () => {
    const { store, volume, open } = await newVolume();
    const [journal, backup] = [new MemoryJournal(), new Map(store.files)];
    const mount = await open({ journal });
    await mount.writeFile('/lost', random.bytes(5000));
    const put = store.put.bind(store);
    vi.spyOn(store, 'put').mockImplementationOnce(async (...image) => {
      await mount.writeFile('/kept', random.bytes(5000));
      await mount.sync();
      return put(...image);
    });
    await mount.commit();
    const expected = await treeOf(mount);
    const newer = [...store.files].filter(([name]) => !backup.has(name));
    for (const [name] of newer) store.files.delete(name);
    store.skewMs += MINUTE;
    await expect(volume.recover(journal)).rejects.toMatchObject({ reason: 'journal-incomplete' });
    for (const [name, file] of newer) store.files.set(name, file);
    await (await open()).recover(journal);
    expect(await treeOf(await open())).toEqual(expected);
  });

  it('leave a file where it was if the folder that it moved to is lost', async () => {
    const { open, journal, warnings } = await rolledBack(async ({ mount }) => {
      await mount.rename('/large', '/wide/below/large');
      await mount.commit();
      await mount.mkdir('/kept');
      await mount.sync();
    });
    await (await open()).recover(journal);
    expect(await namesIn(await open())).toEqual(['kept', 'large', 'linked', 'wide']);
    expect(warnings).toContainEqual(expect.stringMatching(/stay where they were.*: \/large\.$/));
  });

  it('keep such a file beside a new one that has taken its name', async () => {
    const { open, journal, mount, warnings } = await rolledBack(async ({ mount }) => {
      await mount.rename('/large', '/wide/below/large');
      await mount.commit();
      await mount.writeFile('/large', text('new'));
      await mount.sync();
    });
    await (await open()).recover(journal);
    const [before, after] = [await treeOf(mount), [...(await treeOf(await open())).values()]];
    for (const path of ['/large', '/wide/below/large']) expect(after).toContain(before.get(path));
    expect(warnings).toContainEqual(expect.stringMatching(/stay where they were.*: \/large\.$/));
  });

  async function afterLostCommit(change: (mount: Native) => Promise<void>) {
    const { store, volume, open } = await newVolume();
    for (const folder of ['/old/below', '/other/below', '/target']) {
      await volume.mkdir(folder, { parents: true });
      await volume.writeFile(`${folder}/file`, random.bytes(5000));
    }
    await volume.commit();
    const [before, backup, journal] = [await treeOf(volume), new Map(store.files), new MemoryJournal()];
    const mount = await open({ journal });
    await change(mount);
    await mount.commit();
    await mount.mkdir('/kept');
    await mount.sync();
    for (const name of [...store.files.keys()]) if (!backup.has(name)) store.files.delete(name);
    store.skewMs += MINUTE;
    await (await open()).recover(journal);
    return { before, after: await treeOf(await open()) };
  }

  it('keep the files of a folder that moved to a lost one, when another has taken its name', async () => {
    const { before, after } = await afterLostCommit(async (mount) => {
      await mount.rename('/old', '/target/old');
      await mount.mkdir('/other/new');
      await mount.rename('/other', '/old');
    });
    expect([...after.values()]).toEqual(expect.arrayContaining([...before.values()]));
  });

  it.each(['edited', 'linked'])('keep the stored version of a file that was %s and moved', async (how) => {
    const { before, after } = await afterLostCommit(async (mount) => {
      await mount.rename('/target/file', '/moved');
      await (how === 'edited' ? writeAt(mount, '/moved', 0, text('edit')) : mount.link('/moved', '/second'));
      await mount.remove('/target');
    });
    expect(after.get('/moved')).toBe(before.get('/target/file'));
  });

  it('stay when an open volume starts over', async () => {
    let engine: Awaited<ReturnType<typeof engineOf>> | undefined;
    const { open } = await rolledBack(async (test) => {
      engine = await engineOf(test);
    });
    if (!engine) throw new Error('The volume was not opened.');
    const mount = new NativeVolume(engine, undefined);
    await mount.writeFile('/kept', random.bytes(5000));
    await expect(mount.commit()).rejects.toMatchObject({ code: 'rolled-back' });
    await engine.startOver();
    await mount.commit();
    const volume = await open();
    expect(await namesIn(volume)).toEqual(['kept', 'large', 'linked', 'wide']);
    expect((await volume.check({ readData: true })).ok).toBe(true);
  });
});

it('keeps the removals of a journal that was saved during a commit whose data has been collected', async () => {
  const { store, volume, open, warnings } = await newVolume({ retention: { hours: 0, days: 0, months: 0 } });
  await volume.mkdir('/folder');
  await volume.writeFile('/removed', text('removed'));
  await volume.commit();
  const journal = new MemoryJournal();
  const mount = await open({ journal });
  await mount.writeFile('/folder/passing', random.bytes(500_000));
  for (let i = 0; i < 400; i++) await mount.writeFile(`/folder/file ${i}`, random.bytes(40));
  const put = store.put.bind(store);
  vi.spyOn(store, 'put').mockImplementationOnce(async (...image) => {
    for (const path of ['/removed', '/folder/file 0']) await mount.remove(path);
    await mount.sync();
    return put(...image);
  });
  await mount.commit();
  await volume.refresh();
  for (const path of ['/folder/passing', '/folder/file 99']) await volume.remove(path);
  await volume.commit();
  for (let round = 0; round < 3; round++) {
    await (await open()).upkeep.collect();
    store.skewMs += 8 * DAY;
  }
  await (await open()).recover(journal);
  expect([await namesIn(await open()), warnings]).toEqual([['folder'], []]);
});

describe('a journal that was saved during a commit, from before a rekey', () => {
  async function recovered({ isRolledBack }: { isRolledBack: boolean }) {
    const { store, volume, open, warnings } = await newVolume();
    await volume.mkdir('/target');
    for (const path of ['/moved', '/removed']) await volume.writeFile(path, random.bytes(5000));
    await volume.commit();
    const [backup, journal] = [new Map(store.files), new MemoryJournal()];
    const mount = await open({ journal });
    await mount.rename('/moved', '/target/moved');
    const put = store.put.bind(store);
    vi.spyOn(store, 'put').mockImplementationOnce(async (...image) => {
      await mount.remove('/removed');
      await mount.writeFile('/kept', random.bytes(5000));
      await mount.sync();
      return put(...image);
    });
    await mount.commit();
    const expected = await treeOf(mount);
    if (isRolledBack)
      for (const name of [...store.files.keys()]) if (!backup.has(name)) store.files.delete(name);
    store.skewMs += MINUTE;
    await volume.keys.rekey(NEW.password);
    await (await open(NEW)).recover(journal);
    return { expected, found: await treeOf(await open(NEW)), warnings };
  }

  it('is carried over whole if the rekey has copied that commit', async () => {
    const { expected, found, warnings } = await recovered({ isRolledBack: false });
    expect([found, warnings]).toEqual([expected, []]);
  });

  it('leaves a file where it was if a rollback took the commit that moved it', async () => {
    const { expected, found, warnings } = await recovered({ isRolledBack: true });
    expect([...found.values()]).toEqual(expect.arrayContaining([...expected.values()]));
    expect(warnings).toContainEqual(expect.stringMatching(/stay where they were.*: \/moved/));
  });
});

it.each(['rekey', 'collection', 'nothing'])(
  'undoes no removal of a journal that hundreds of writers have passed, unless it says so: after %s',
  async (event) => {
    const test = await newVolume({ retention: { hours: 0, days: 0, months: 0 } });
    const { store, volume, open, warnings } = test;
    const addWriters = async () => {
      const engine = await engineOf(test);
      await engine.prepare(async (draft) => {
        const { clock } = draft.dot;
        const dots = Array.from({ length: 200 }, () => ({
          writer: randomId(testPlatform, WRITER_BYTES),
          clock,
        }));
        draft.amend({ seen: withDots(draft.state.seen, dots) });
      });
      await engine.commit();
    };
    await volume.writeFile('/old', text('old'));
    await volume.commit();
    for (let i = 0; i < 3; i++) await addWriters();
    const journal = new MemoryJournal();
    const mount = await open({ journal });
    await mount.remove('/old');
    await mount.sync();
    await addWriters();
    if (event === 'rekey') await volume.keys.rekey(NEW.password);
    for (let i = 0; event === 'collection' && i < 3; i++) {
      await (await open()).upkeep.collect();
      store.skewMs += 8 * DAY;
    }
    const recovering = await open(event === 'rekey' ? NEW : {});
    await recovering.recover(journal);
    expect([await namesIn(recovering), warnings]).toEqual(
      event === 'nothing' ? [[], []] : [['old'], [expect.stringContaining('may also stay where they were')]],
    );
  },
);
