import { describe, expect, it, vi } from 'vitest';
import { FfsError } from '../src/index.ts';
import { WorkingTree } from '../src/tree/working-tree.ts';
import { MemoryJournal, MemoryStore, testPlatform } from './support/index.ts';
import { Random } from './support/random.ts';
import { bytesOf, type Native, namesIn, newVolume, text, volumeIn } from './support/volumes.ts';

const CONTENT = new Random('freed').bytes(20_000);
const NO_VERSIONS = { retention: { hours: 0, days: 0, months: 0 } };
const LOST = { reason: 'writes-lost' };

async function freeUnused({ upkeep }: Native): Promise<void> {
  for (const _ of [1, 2]) await upkeep.collect({ graceMs: 0 });
}

describe('a folder that meets another, and whose listing was freed,', () => {
  /** `away` has renamed /old to /new. The other device has made a /new too, and changed /old. */
  async function setUp() {
    const test = await newVolume(NO_VERSIONS);
    const { volume, open } = test;
    await volume.mkdir('/old');
    await volume.writeFile('/old/file', CONTENT);
    await volume.commit();
    const journal = new MemoryJournal();
    const away = await open({ journal });
    await away.stat('/old/file');
    await away.rename('/old', '/new');
    await away.sync();
    await volume.mkdir('/new');
    for (const path of ['/new/theirs', '/old/added']) await volume.writeFile(path, text(path));
    return { ...test, away, journal };
  }

  it('is reported, and not taken for empty', async () => {
    const { volume, open, journal } = await setUp();
    await freeUnused(volume);
    const next = await open();
    await next.recover(journal);
    const [theirs, unreadable] = await namesIn(next, '/new');
    expect([theirs, unreadable]).toEqual(['theirs', expect.stringMatching(/^unreadable \(conflict/)]);
    expect(next.activity().lostFiles).toEqual([`/new/${unreadable}`]);
    expect((await (await open()).check()).lostFiles).toContainEqual({ path: `/new/${unreadable}` });
    await expect(freeUnused(next)).rejects.toMatchObject({ code: 'damaged', path: `/new/${unreadable}` });
    await next.upkeep.repair({ acceptLoss: true });
    await freeUnused(next);
    expect(await next.check({ readData: true })).toMatchObject({ ok: true });
  });

  it.each(['merged', 'added to'])(
    'gets its files back from a device that has it in memory and %s it',
    async (how) => {
      const { volume, open, away, journal } = await setUp();
      await freeUnused(volume);
      const next = await open();
      if (how === 'merged') await away.refresh();
      else await away.writeFile('/new/later', text('later'));
      await next.recover(journal);
      if (how === 'added to') await away.refresh();
      await away.commit();
      const merged = await open();
      expect((await namesIn(merged, '/new')).filter((name) => name !== 'later')).toEqual(['file', 'theirs']);
      expect((await bytesOf(merged, '/new/file')).equals(CONTENT)).toBe(true);
    },
  );

  it('stops collection, since a device may still have the listing', async () => {
    const { volume, open, away, journal } = await setUp();
    await freeUnused(volume);
    await away.writeFile('/new/later', text('later'));
    const next = await open();
    await next.recover(journal);
    const refusal = await freeUnused(next).catch((error) => error);
    await away.refresh();
    await away.commit();
    expect((await bytesOf(await open(), '/new/file')).equals(CONTENT)).toBe(true);
    expect(refusal).toMatchObject({ code: 'damaged', next: 'repair' });
    await freeUnused(await open());
  });

  it('removes nothing when it comes a second time, with other changes', async () => {
    const { volume, open, away, journal } = await setUp();
    await away.commit();
    await away.writeFile('/elsewhere', text('late'));
    await away.sync();
    await freeUnused(volume);
    await (await open()).recover(journal);
    expect(await namesIn(await open(), '/new')).toEqual(['file', 'theirs']);
  });
});

it('a freed listing still counts for the hard links that it may hold', async () => {
  const { volume, open } = await newVolume(NO_VERSIONS);
  await volume.mkdir('/old');
  await volume.writeFile('/name', CONTENT);
  await volume.link('/name', '/old/other name');
  await volume.commit();
  const journal = new MemoryJournal();
  const away = await open({ journal });
  await away.rename('/old', '/new');
  await away.sync();
  await volume.writeFile('/old/added', text('added'));
  await freeUnused(volume);
  await (await open()).recover(journal);
  expect((await (await open()).stat('/name'))?.links).toBe(2);
});

it('a write keeps what a merge has brought, if its folder could not be read just then', async () => {
  const { volume, open } = await newVolume();
  const other = await open();
  async function* content() {
    await other.writeFile('/file', text('theirs'));
    await other.commit();
    vi.spyOn(WorkingTree.prototype, 'find').mockRejectedValueOnce(new FfsError('unreachable', 'Cut.'));
    await volume.refresh();
    vi.restoreAllMocks();
    yield text('ours');
  }
  await volume.writeFile('/file', content());
  expect(await namesIn(volume)).toHaveLength(2);
});

describe('data that was freed while a session held on to it is reported', () => {
  async function setUp() {
    const { volume, open } = await newVolume();
    await volume.writeFile('/file', CONTENT);
    await volume.commit();
    const [{ name }] = await volume.history.log();
    await volume.remove('/file');
    const free = () => volume.history.forget('/file').then(() => freeUnused(volume));
    return { session: await open(), name, free };
  }

  it('when an open file is changed', async () => {
    const { session, free } = await setUp();
    const file = await session.open('/file');
    await free();
    await session.refresh();
    await file.write(CONTENT.length + 1_000_000, text('more'));
    await expect(session.commit()).rejects.toMatchObject({ ...LOST, path: '/file' });
  });

  it('when it is copied from the past', async () => {
    const { session, name, free } = await setUp();
    const past = await session.history.at(name);
    await past.stat('/file');
    await free();
    await session.refresh();
    await past.copyToPresent?.('/file', '/copy');
    await expect(session.commit()).rejects.toMatchObject({ ...LOST, path: '/copy' });
  });

  it('when it is restored', async () => {
    const { session, name, free } = await setUp();
    await (await session.history.at(name)).stat('/file');
    await free();
    await expect(session.history.restore(name, '/file', '/copy')).rejects.toMatchObject(LOST);
  });

  it('when its own collection stores the change', async () => {
    const { session, free } = await setUp();
    await session.rename('/file', '/moved');
    await free();
    await session.refresh();
    await session.upkeep.collect();
    await expect(session.commit()).rejects.toMatchObject({ ...LOST, path: '/moved' });
  });
});

it.each([
  [1, -1],
  [2, -1],
  [2, 1],
] as const)(
  'a merge in format %i takes the sound copy of a file over its damaged equal, written by a clock %i hours ahead',
  async (format, hours) => {
    const platform = { ...testPlatform, now: () => testPlatform.now() + hours * 3_600_000 };
    const { volume, open } = await volumeIn(new MemoryStore(), NO_VERSIONS, format, platform);
    await volume.writeFile('/file', CONTENT);
    await volume.commit();
    const late = await open();
    // The higher clock gives its version the name.
    for (let mode = 0o600; mode < 0o620; mode++)
      await late.setAttributes('/file', { mode }).then(() => late.waiting?.());
    await volume.remove('/file');
    await freeUnused(volume);
    const other = await open();
    await other.writeFile('/file', CONTENT);
    await other.commit();
    await late.commit();
    const merged = await open();
    expect([await namesIn(merged), (await merged.stat('/file'))?.mode]).toEqual([['file'], 0o617]);
    expect((await bytesOf(merged, '/file')).equals(CONTENT)).toBe(true);
  },
);
