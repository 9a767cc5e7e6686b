import { base32nopad } from '@scure/base';
import { fromHex, toHex } from '../bytes.ts';
import { LABEL_FORMS } from './label.ts';

/** The subfolder of a store that holds the index images of format 2: slots, commits, notes and shares. */
export const INDEX_FOLDER = 'ffs-index';

const SHORT_NAME = /^[a-z2-7]{115}[aq]$/;

/** Where a store with file names keeps an image, below its own folder or prefix. */
export function pathOfLabel(label: string): string {
  const form = /^0[23][0-9a-f]{142}$/.test(label) ? Number(label[1]) : undefined;
  if (!form) return `${label}.png`;
  const name = `${base32nopad.encode(fromHex(label)).toLowerCase()}.png`;
  return form === LABEL_FORMS.index ? `${INDEX_FOLDER}/${name}` : name;
}

/** The label that a file's name spells, in whichever of the two folders. For other files, the name less `.png`. */
export function labelOfPath(path: string): string {
  const stem = path.replace(/\.png$/, '');
  const name = stem.startsWith(`${INDEX_FOLDER}/`) ? stem.slice(INDEX_FOLDER.length + 1) : stem;
  if (/^0[1-9a-f][0-9a-f]{142}$/.test(name)) return name;
  const label = SHORT_NAME.test(name) ? toHex(base32nopad.decode(name.toUpperCase())) : '';
  return /^0[23]/.test(label) ? label : stem;
}
