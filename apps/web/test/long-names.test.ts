import { expect, test } from 'vitest';
import { fileAt, prepare } from './support.ts';

test.each([
  { format: undefined, name: `${'a'.repeat(251)}.txt`, copy: `${'a'.repeat(247)} (2).txt` },
  { format: undefined, name: `1. ${'я'.repeat(126)}`, copy: `1. ${'я'.repeat(124)} (2)` },
  { format: 'classic', name: `${'я'.repeat(62)}.txt`, copy: `${'я'.repeat(60)} (2).txt` },
  { format: 'classic', name: `1. ${'a'.repeat(125)}`, copy: `1. ${'a'.repeat(121)} (2)` },
] as const)('Keep both shortens a name to what the volume allows (%#)', async ({ format, name, copy }) => {
  const { upload, stored } = await prepare({ [`/${name}`]: 'old' }, format);
  const step = await upload({ uploads: [fileAt(name, 'new')], taken: [name] });
  expect(step).toMatchObject({ state: 'stored', error: undefined });
  expect(await stored()).toEqual({ [`/${name}`]: 'old', [`/${copy}`]: 'new' });
});
