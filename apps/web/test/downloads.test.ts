import { expect, test, vi } from 'vitest';
import { downloadEntries } from '../src/files/downloads.ts';
import type { Workspace } from '../src/shell/workspace.ts';
import { download } from '../src/streams/download.ts';
import { TransferQueue } from '../src/transfers/queue.ts';
import { browsing } from '../src/worker/browse.ts';
import { until } from './fakes.ts';
import { prepare } from './support.ts';

// These need a browser.
vi.mock('../src/streams/download.ts', () => ({ download: vi.fn() }));
vi.mock('../src/streams/addresses.ts', () => ({}));

test('a download that is tried again asks for the length that its file has then', async () => {
  const { volume, write } = await prepare({ '/a': 'short' });
  const [api, transfers] = [browsing(volume), new TransferQueue()];
  const workspace = { api, transfers, session: { facts: {} } } as unknown as Workspace;
  vi.mocked(download).mockRejectedValueOnce(new Error('Changed.'));
  downloadEntries(workspace, await api.entries(['/a']));
  await until(() => transfers.get()[0].state === 'failed');
  await write({ '/a': 'much longer' });
  transfers.retry(transfers.get()[0]);
  await until(() => transfers.get()[0].state === 'done');
  expect(vi.mocked(download).mock.calls.map(([, wanted]) => wanted)).toMatchObject([
    { name: 'a', size: 5, content: { size: 5 } },
    { name: 'a', size: 11, content: { size: 11 } },
  ]);
});
