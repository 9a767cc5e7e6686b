import { FfsError, INDEX_FOLDER, isLabel, labelOfPath, pathOfLabel, type StoredImage } from '@ffs/core';

/** What the paths of index images start with. */
export const INDEX_PREFIX = `${INDEX_FOLDER}/`;

/** Whether `name` stands for one entry of a folder, and so cannot lead out of it. */
function isPlainName(name: string): boolean {
  return name !== '' && name !== '.' && name !== '..' && !/[/\0]/.test(name);
}

/** Whether `path` names a file in one of a store's two folders. */
export function isImagePath(path: string): boolean {
  return isPlainName(path.startsWith(INDEX_PREFIX) ? path.slice(INDEX_PREFIX.length) : path);
}

/** Whether a label is that of a slot, commit, note or share of format 2. */
export function isIndexLabel(label: string): boolean {
  return isLabel(label) && label.startsWith('02');
}

export function isFormat2Label(label: string): boolean {
  return isLabel(label) && /^0[23]/.test(label);
}

/** The doctor's test image, in either folder. */
export const isTestName = (label: string) => /^(ffs-index\/)?ffs-doctor-test-[0-9a-f]{100}$/.test(label);

/** The path or key of a new image. */
export function pathFor(label: string, chosenName?: string): string {
  const name = chosenName ?? `${label}.png`;
  if (!isPlainName(name) && (chosenName !== undefined || !isTestName(label)))
    throw new FfsError('usage', `${JSON.stringify(name)} cannot name an image.`);
  return chosenName ?? pathOfLabel(label);
}

/** A listed file, labelled by its name. */
export function imageAt(path: string, time: number, size: number | undefined): StoredImage {
  return { label: labelOfPath(path), locator: path, name: path, time, size };
}

export function urlPath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}
