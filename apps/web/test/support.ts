import { text } from 'node:stream/consumers';
import { createVolume, type Files, openVolume } from '@ffs/core';
import { MemoryStore, testPlatform } from '@ffs/core/testing';
import { expect, onTestFinished } from 'vitest';
import { parentOf } from '../src/paths.ts';
import type { Edit, Step, UploadRequest } from '../src/steps/types.ts';
import { Steps } from '../src/worker/steps/steps.ts';

export const fileAt = (path: string, content: string) => ({ path, file: new File([content], path) });

/** Files by their paths, and empty folders by their paths and a slash. */
export async function contentsOf(files: Files, folder = ''): Promise<Record<string, string>> {
  const found: Record<string, string> = {};
  for await (const { name, kind } of files.list(folder || '/')) {
    const path = `${folder}/${name}`;
    if (kind === 'file') found[path] = await text(files.read(path));
    else Object.assign(found, await contentsOf(files, path));
  }
  return folder && Object.keys(found).length === 0 ? { [`${folder}/`]: '' } : found;
}

/** A volume with these files, and ways to take a step that resolve once it has ended. */
export async function prepare(files: Record<string, string> = {}, format?: 'classic') {
  const [store, options] = [new MemoryStore(), { platform: testPlatform }];
  const volume = await createVolume(store, 'password', { ...options, format });
  onTestFinished(() => volume.close());
  const open = () => openVolume(store, { password: 'password' }, options);
  async function write(more: Record<string, string>) {
    for (const [path, content] of Object.entries(more)) {
      await volume.mkdir(parentOf(path), { parents: true });
      await volume.writeFile(path, new TextEncoder().encode(content));
    }
  }
  await write(files);
  await volume.commit();

  const steps = new Steps(volume);
  async function settled(id?: string): Promise<Step> {
    const step = steps.ledger.steps.findLast((step) => step.id === (id ?? step.id)) as Step;
    await expect.poll(() => step.state, { interval: 2, timeout: 20_000 }).not.toBe('pending');
    return step;
  }
  return {
    store,
    volume,
    steps,
    open,
    write,
    settled,
    /** What another device finds in the store. */
    stored: async () => contentsOf(await open()),
    async edit(edit: Edit, id = crypto.randomUUID()) {
      await steps.edit(id, 'Change files', edit);
      return settled(id);
    },
    async upload(request: Partial<UploadRequest>, id = crypto.randomUUID()) {
      await steps.upload(id, 'Upload files', {
        folder: '/',
        uploads: [],
        taken: [],
        onClash: 'keep-both',
        ...request,
      });
      return settled(id);
    },
    undo: async (which?: string, id = crypto.randomUUID()) =>
      (await steps.undo(id, which)) ? settled(id) : undefined,
  };
}
