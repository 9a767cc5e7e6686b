// Writes dist/THIRD-PARTY-NOTICES.txt: the licence of every package that the bundles draw on.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { noticesOf } from './lib/licences.ts';

const heading =
  'The files in cli, library and web contain code from these packages.\n' +
  'The source of the FUSE binding, in cli/fuse, has its licences beside it.';
writeFileSync(
  join(import.meta.dirname, '../dist/THIRD-PARTY-NOTICES.txt'),
  noticesOf(['apps/cli', 'apps/web', 'packages/library'], heading),
);
