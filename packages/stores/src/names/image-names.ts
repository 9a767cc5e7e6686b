import { FfsError } from '@ffs/core';

/** Whether `name` stands for one entry of a folder, and so cannot lead out of it. */
export function isPlainName(name: string): boolean {
  return name !== '' && name !== '.' && name !== '..' && !/[/\0]/.test(name);
}

/** The file name or key of a new image. */
export function fileNameFor(label: string, chosenName?: string): string {
  const name = chosenName ?? `${label}.png`;
  if (!isPlainName(name)) throw new FfsError('usage', `${JSON.stringify(name)} cannot name an image.`);
  return name;
}

export function labelFromName(name: string): string {
  return name.replace(/\.png$/, '');
}
