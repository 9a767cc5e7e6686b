import { nameToBytes, standsForBytes } from './byte-names.ts';
import { type FfsError, refusal } from './errors.ts';

export const MAX_NAME_BYTES = 255;
export const MAX_DEPTH = 1024;
const BEYOND_ASCII = /[\u0080-\uffff]/;

export function utf8Length(text: string): number {
  return BEYOND_ASCII.test(text) ? nameToBytes(text).length : text.length;
}

/** Whether a name read from a store is safe to hand to a front end. */
export function isValidName(name: string): boolean {
  return name !== '' && name !== '.' && name !== '..' && !name.includes('/') && !name.includes('\0');
}

/** Every file operation comes through here, and `split` takes several times as long. */
export function namesIn(path: string): string[] {
  const names: string[] = [];
  for (let start = 0, end = 0; start < path.length; start = end + 1) {
    end = path.indexOf('/', start);
    if (end < 0) end = path.length;
    if (end > start) names.push(path.slice(start, end));
  }
  return names;
}

/** The names along a path. Repeated and trailing slashes are dropped; anything else doubtful is refused. */
export function splitPath(path: string, maxNameBytes = MAX_NAME_BYTES): string[] {
  if (!path.startsWith('/')) throw refusal('EINVAL', path, 'a path in a volume starts with "/"');
  if (!standsForBytes(path)) throw refusal('EILSEQ', path);
  const names = namesIn(path);
  if (names.length > MAX_DEPTH) throw refusal('ENAMETOOLONG', path, `deeper than ${MAX_DEPTH} folders`);
  for (const name of names) {
    if (!isValidName(name)) throw refusal('EINVAL', path, 'a path cannot hold ".", ".." or NUL');
    // A UTF-16 code unit takes at most three bytes, so most names need no encoding.
    if (name.length * 3 > maxNameBytes && utf8Length(name) > maxNameBytes) {
      throw refusal('ENAMETOOLONG', path, `a name may have at most ${maxNameBytes} bytes`);
    }
  }
  return names;
}

/** For a folder that is to be moved or copied to `path`. */
export function tooDeep(path: string): FfsError {
  return refusal(
    'ENAMETOOLONG',
    path,
    `its contents would lie deeper than ${MAX_DEPTH} names. Choose a higher folder`,
  );
}

export function joinPath(parent: string, name: string): string {
  return parent.endsWith('/') ? parent + name : `${parent}/${name}`;
}

export function pathOf(names: readonly string[]): string {
  return `/${names.join('/')}`;
}

/** Whether `path` is `ancestor` or lies below it. Both must be in the form that `pathOf` gives. */
export function isWithin(path: string, ancestor: string): boolean {
  return path === ancestor || path.startsWith(joinPath(ancestor, ''));
}
