import { mkdtempSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Journal, Volume } from '@ffs/core';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { FileJournal } from '../src/journal/file-journal.ts';
import { listJournals, pendingWork, publishDeadJournals, registerMount } from '../src/journal/index.ts';

vi.mock('node:fs/promises', { spy: true });
vi.mock('node:os', { spy: true });

let folder: string;
const bytes = (text: string) => Buffer.from(text);
const recordOf = async (journal: Journal) => `${(await journal.load()).record}`;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'ffs-journal-'));
  vi.stubEnv('XDG_STATE_HOME', folder);
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.resetAllMocks();
  rmSync(folder, { recursive: true });
});

describe('a file journal', () => {
  test('gives another process its segments and its last record', async () => {
    const journal = new FileJournal(folder);
    const segments = Array.from({ length: 80 }, (_, index) => index.toString(16));
    await Promise.all(segments.map((segment) => journal.write(segment, 0, [bytes('ab'), bytes('c')])));
    await journal.write('0', 3, [bytes('def')]);
    await Promise.all(['a long first record', 'second', 'third'].map((text) => journal.save(bytes(text))));
    await journal.drop('1');
    await journal.drop('ffff');
    await journal.close();

    const reopened = new FileJournal(folder);
    expect((await reopened.load()).segments.sort()).toEqual(segments.filter((name) => name !== '1').sort());
    expect(await recordOf(reopened)).toBe('third');
    expect(`${await reopened.read('0', 1, 4)}`).toBe('bcde');
    await reopened.save(bytes('fourth'));
    await reopened.close();
    expect(await recordOf(new FileJournal(folder))).toBe('fourth');
  });

  test.each([
    ['cut short', (path: string) => truncateSync(path, 16)],
    ['torn', (path: string) => writeFileSync(path, readFileSync(path).fill(0, 16))],
  ])('falls back on the record before one that is %s', async (_, harm) => {
    const journal = new FileJournal(folder);
    await journal.save(bytes('older'));
    await journal.save(bytes('newer'));
    await journal.close();
    const paths = readdirSync(folder).map((name) => join(folder, name));
    for (const path of paths) if (readFileSync(path).includes('newer')) harm(path);
    expect(await recordOf(new FileJournal(folder))).toBe('older');
  });
});

describe('abandoned journals', () => {
  const volumeThat = (recover: Volume['recover']) => ({ id: 'volume', recover }) as Volume;

  async function journalWith(record: string, store = 'store') {
    const owned = await registerMount('volume', store, () => undefined);
    await owned.journal.save(bytes(record));
    return owned;
  }

  test("are published once, and only if their owner is gone and they are this store's", async () => {
    const living = await journalWith('living');
    await (await journalWith('dead')).release();
    await (await journalWith('of a copy', 'another store')).release();
    expect((await pendingWork('volume', ['store'])).abandonedJournals).toBe(1);

    const recovered: string[] = [];
    const volume = volumeThat(async (journal) => void recovered.push(await recordOf(journal)));
    await Promise.all([1, 2, 3].map(() => publishDeadJournals(volume, ['store'])));
    expect(recovered).toEqual(['dead']);
    await living.remove();
    expect(await listJournals()).toEqual([{ live: false, bytes: expect.any(Number) }]);
  });

  test.each([
    ['on NFS belong to the host that made them', 0x6969, ['own']],
    ['on a local disk outlive a change of host name', 0xef53, ['other', 'own']],
  ])('%s', async (_, type, expected) => {
    vi.mocked(statfs).mockResolvedValue({ ...(await statfs(folder)), type });
    for (const host of ['other', 'own']) {
      vi.mocked(hostname).mockReturnValue(host);
      await (await journalWith(host)).release();
    }
    const recovered: string[] = [];
    const volume = volumeThat(async (journal) => void recovered.push(await recordOf(journal)));
    await publishDeadJournals(volume, ['store']);
    expect(recovered.sort()).toEqual(expected);
    expect(await listJournals()).toHaveLength(2 - expected.length);
  });

  test('stay when publishing fails', async () => {
    await (await journalWith('dead')).release();
    const failing = volumeThat(() => Promise.reject(new Error('away')));
    await expect(publishDeadJournals(failing, ['store'])).rejects.toThrow('away');
    expect((await pendingWork('volume', ['store'])).abandonedJournals).toBe(1);
  });
});
