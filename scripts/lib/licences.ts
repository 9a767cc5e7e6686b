import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';

const root = join(import.meta.dirname, '../..');
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;
/** Licences that ask for more than the texts at the top of their packages. */
const MORE: Record<string, { note: string; file?: string }> = {
  'libheif-js': {
    note:
      'FFS decodes HEIC with libheif and libde265, by Dirk Farin and struktur AG, under the LGPL 3. They are only minified, ' +
      'and lie apart in the files named *libheif-bundle*, which you may replace with a build of your own. Their ' +
      'source: https://github.com/catdad-experiments/libheif-js, https://github.com/strukturag/libheif and ' +
      'https://github.com/strukturag/libde265.',
    file: 'libheif-wasm/LICENSE',
  },
  mediabunny: { note: 'Its source, which FFS uses unchanged: https://github.com/Vanilagy/mediabunny.' },
};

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
  const { note, file } = MORE[name] ?? {};
  if (note) texts.unshift(note);
  if (file) texts.push(readFileSync(join(folder, file), 'utf8').trim());
  return [`${name} ${version}`, ...texts].join('\n\n');
}

/** The licence of every package that the bundles of these workspace folders draw on. */
export function noticesOf(bundled: string[], heading: string): string {
  const folders = new Set(bundled.map((folder) => realpathSync(join(root, folder))));
  // A set's iterator also visits what is added on the way.
  for (const folder of folders) {
    for (const name of Object.keys(manifestIn(folder).dependencies ?? {})) {
      if (!(name in installedApart)) folders.add(locate(name, folder));
    }
  }
  const notices = [...folders].filter((folder) => !manifestIn(folder).name.startsWith('@ffs/')).map(noticeOf);
  return `${[heading, ...new Set(notices.sort())].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
