import { FfsError } from '@ffs/core';
import { expect, test, vi } from 'vitest';
import type { Edit } from '../src/steps/types.ts';
import { Steps } from '../src/worker/steps/steps.ts';
import { contentsOf, prepare } from './support.ts';

const replacing = (...pairs: string[][]): Edit => ({
  kind: 'move',
  moves: pairs.map(([from, to]) => ({ from, to })),
  onClash: 'replace',
});

test('an edit that is refused in a classic volume has deleted nothing', async () => {
  const files = { '/a/b/a/x': 'deep', '/a/x': 'new', '/x': 'old' };
  const { steps, stored, settled } = await prepare(files, 'classic');
  const refusals: [Edit, string][] = [
    [replacing(['/a', '/a/b/a']), 'EINVAL'],
    [replacing(['/a/x', '/x'], ['/a/b/a', '/a']), 'EEXIST'],
    [replacing(['/a/x', '/x'], ['/a/gone', '/gone']), 'ENOENT'],
    [{ kind: 'remove', paths: ['/x', '/gone'] }, 'ENOENT'],
  ];
  for (const [edit, code] of refusals) {
    await expect(steps.edit(crypto.randomUUID(), 'Change files', edit)).rejects.toMatchObject({ code });
    await settled();
    expect.soft(await stored()).toEqual(files);
  }
});

test('an edit that cannot read a folder of a classic volume has deleted nothing', async () => {
  const files = { '/a/x': 'new', '/b/a/x': 'old', '/c': 'other' };
  const { store, open } = await prepare(files, 'classic');
  const edits: Edit[] = [replacing(['/a', '/b/a']), { kind: 'remove', paths: ['/c', '/a'] }];
  for (const edit of edits) {
    const volume = await open();
    await volume.stat('/b/a/x');
    const away = vi.spyOn(store, 'get').mockRejectedValue(new FfsError('restricted', 'No answer.'));
    await expect(new Steps(volume).edit('id', 'Change files', edit)).rejects.toThrow('No answer.');
    away.mockRestore();
    await volume.commit();
    expect.soft(await contentsOf(await open())).toEqual(files);
  }
});
