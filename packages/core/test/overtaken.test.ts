import { expect, test, vi } from 'vitest';
import { FfsError } from '../src/errors.ts';
import { FileEditor } from '../src/files/file-editor.ts';
import { create } from './classic/support.ts';
import { engineOf } from './support/internals.ts';
import { MemoryStore } from './support/memory-store.ts';
import { namesIn, newVolume, text } from './support/volumes.ts';

test.each([
  ['native', async () => (await newVolume()).volume],
  ['classic', () => create(new MemoryStore())],
])('a %s volume does not remove a file for a folder, or a folder for a file', async (_, make) => {
  const volume = await make();
  await volume.writeFile('/file', text('only copy'));
  await volume.mkdir('/folder');
  await expect(volume.remove('/file', { isFolder: true })).rejects.toMatchObject({ code: 'ENOTDIR' });
  await expect(volume.remove('/folder', { isFolder: false })).rejects.toMatchObject({ code: 'EISDIR' });
  await volume.remove('/file', { isFolder: false });
  await volume.remove('/folder', { isFolder: true });
  expect(await namesIn(volume)).toEqual([]);
});

test.each<[string, (files: FileEditor) => Promise<unknown>]>([
  ['create', (files) => files.create('/new')],
  ['mkdir', (files) => files.mkdir('/new')],
  ['symlink', (files) => files.symlink('/new', 'target')],
  ['writeFile', (files) => files.writeFile('/new', text('new'))],
])('%s is refused if the volume halts while it waits for room', async (_, change) => {
  const { replica } = await engineOf(await newVolume());
  vi.spyOn(replica.outbox, 'room').mockImplementation(async () => {
    replica.halt = new FfsError('no-volume', 'It has been rekeyed.');
  });
  const files = new FileEditor(replica.workspace);
  await expect(change(files)).rejects.toMatchObject({ code: 'EROFS' });
  expect(await namesIn(files)).toEqual([]);
});
