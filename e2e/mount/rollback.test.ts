import fs from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { namesIn, waitFor } from '../support/index.ts';
import { errnoOf, MountLab } from './support.ts';

const lab = new MountLab();
afterAll(() => lab.remove());

/** Gives a folder the contents of another, in place, as a restore from a backup would. */
function replaceContents(folder: string, source: string): void {
  fs.cpSync(source, folder, { recursive: true });
  for (const name of namesIn(folder)) if (!fs.existsSync(join(source, name))) fs.rmSync(join(folder, name));
}

test('a mount takes no changes while its store is rolled back, and says so', async () => {
  const [store, old, whole] = [await lab.store(), await lab.store(), lab.folder()];
  const { machine, path, output } = await lab.mount(store);
  fs.writeFileSync(join(path, 'first'), 'stored');
  await machine.ok(['sync', path]);
  replaceContents(whole, store);

  replaceContents(store, old);
  await waitFor('the warning', () => output().includes('rolled back'));
  expect(errnoOf(() => fs.writeFileSync(join(path, 'second'), ''))).toBe('EROFS');
  expect(await machine.run(['sync', path])).toMatchObject({
    status: 5,
    stderr: expect.stringContaining('rolled back'),
  });

  replaceContents(store, whole);
  await waitFor('the recovery', () => output().includes('whole again'));
  fs.writeFileSync(join(path, 'second'), 'stored too');
  await machine.ok(['unmount', path]);
  expect((await lab.machine().ok(['cat', store, '/second'])).stdout).toBe('stored too');
});
