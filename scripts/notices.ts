// Writes dist/THIRD-PARTY-NOTICES.txt: the licence of every package that the bundles draw on.
import { existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const root = join(import.meta.dirname, '..');
const BUNDLED = ['apps/cli', 'apps/web', 'packages/library'];
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;

interface Manifest {
  name: string;
  version: string;
  license?: string;
  /** The form that old packages use. */
  licenses?: { type: string }[];
  author?: string | { name: string };
  dependencies?: Record<string, string>;
}

const manifestIn = (folder: string): Manifest =>
  JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

/** npm installs these beside FFS, each with its own licence. */
const installedApart = manifestIn(root).dependencies ?? {};

function locate(name: string, from: string): string {
  const candidate = join(from, 'node_modules', name);
  if (existsSync(candidate)) return realpathSync(candidate);
  if (from === dirname(from)) throw new Error(`${name} is not installed.`);
  return locate(name, dirname(from));
}

function noticeOf(folder: string): string {
  const { name, version, licenses, license = licenses?.[0]?.type, author } = manifestIn(folder);
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim());
  if (texts.length === 0) {
    if (!license) throw new Error(`${name} states no licence, so it cannot be shipped.`);
    const by = typeof author === 'object' ? author.name : (author ?? 'its authors');
    texts.push(`By ${by}, under the licence ${license}. The package has no licence file.`);
  }
  return [`${name} ${version}`, ...texts].join('\n\n');
}

const folders = new Set(BUNDLED.map((folder) => realpathSync(join(root, folder))));
// A set's iterator also visits what is added on the way.
for (const folder of folders) {
  for (const name of Object.keys(manifestIn(folder).dependencies ?? {})) {
    if (!(name in installedApart)) folders.add(locate(name, folder));
  }
}

const notices = [...folders].filter((folder) => !manifestIn(folder).name.startsWith('@ffs/')).map(noticeOf);
const heading =
  'The files in cli, library and web contain code from these packages.\n' +
  'The source of the FUSE binding, in cli/fuse, has its licences beside it.';
writeFileSync(
  join(root, 'dist/THIRD-PARTY-NOTICES.txt'),
  `${[heading, ...new Set(notices.sort())].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`,
);
