import { text } from 'node:stream/consumers';
import { createVolume } from '@ffs/core';
import { MemoryStore, testPlatform } from '@ffs/core/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { editing, type UploadRequest } from '../src/worker/edit.ts';

const fileAt = (path: string, content: string) => ({ path, file: new File([content], path) });

async function prepare() {
  const volume = await createVolume(new MemoryStore(), 'password', { platform: testPlatform });
  onTestFinished(() => volume.close());
  const api = editing(volume);
  const contents = async (folder = ''): Promise<Record<string, string>> => {
    const found = {};
    for await (const { name, kind } of volume.list(folder || '/')) {
      const path = `${folder}/${name}`;
      Object.assign(
        found,
        kind === 'file' ? { [path]: await text(volume.read(path)) } : await contents(path),
      );
    }
    return found;
  };
  const upload = (request: Partial<UploadRequest>) =>
    api.upload(
      { id: 0, folder: '/', uploads: [], taken: [], onClash: 'keep-both', ...request },
      () => {},
      new AbortController().signal,
    );
  const write = (path: string, content: string) => volume.writeFile(path, new TextEncoder().encode(content));
  return { volume, api, contents, upload, write };
}

test('files and folders of one name that are dropped together are all kept', async () => {
  const { contents, upload } = await prepare();
  const folder = (content: string) => [{ path: 'd' }, fileAt('d/x', content)];
  await upload({ uploads: [fileAt('a', '1'), fileAt('a', '2'), ...folder('3'), ...folder('4')] });
  expect(await contents()).toEqual({ '/a': '1', '/a (2)': '2', '/d/x': '3', '/d (2)/x': '4' });
});

test('another try stores what is missing, once, even if its name has been taken since', async () => {
  const { volume, contents, upload, write } = await prepare();
  const uploads = [fileAt('d/first', '1'), fileAt('d/second', '2'), fileAt('third', '3')];
  const writeFile = volume.writeFile.bind(volume);
  vi.spyOn(volume, 'writeFile').mockImplementationOnce(writeFile).mockRejectedValueOnce(new Error('Gone.'));
  await expect(upload({ uploads })).rejects.toThrow('Gone.');
  for (const path of ['/d/second', '/third']) await write(path, 'other');
  await upload({ uploads });
  expect(await contents()).toEqual({
    '/d/first': '1',
    '/d/second': 'other',
    '/d/second (2)': '2',
    '/third': 'other',
    '/third (2)': '3',
  });
});

test.each([
  ['replace', 'new'],
  ['skip', 'old'],
] as const)('"%s" holds only for the names that were asked about', async (onClash, asked) => {
  const { contents, upload, write } = await prepare();
  for (const path of ['/asked', '/later']) await write(path, 'old');
  await upload({ uploads: [fileAt('asked', 'new'), fileAt('later', 'new')], taken: ['asked'], onClash });
  expect(await contents()).toEqual({ '/asked': asked, '/later': 'old', '/later (2)': 'new' });
});

test('what an upload replaces stays in the history, though no version held it', async () => {
  const { volume, api, upload, write } = await prepare();
  await write('/a', 'old');
  await upload({ uploads: [fileAt('a', 'new')], taken: ['a'], onClash: 'replace' });
  await api.commit('Uploaded');
  const [, before] = (await volume.history?.log()) ?? [];
  await volume.history?.restore(before.name, '/a');
  expect(await text(volume.read('/a'))).toBe('old');
});

test('undoing the deletion of a folder and of a file in it brings back just the folder', async () => {
  const { volume, api, contents, write } = await prepare();
  await volume.mkdir('/d');
  for (const path of ['/d/a', '/d/b']) await write(path, 'kept');
  const paths = ['/d/a', '/d'];
  await api.undelete((await api.remove(paths)) as string, paths);
  expect(await contents()).toEqual({ '/d/a': 'kept', '/d/b': 'kept' });
});
