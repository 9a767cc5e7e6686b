import { expect, test } from 'vitest';
import type { Edit } from '../src/steps/types.ts';
import { prepare } from './support.ts';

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
