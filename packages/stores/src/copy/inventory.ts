import { isLabel, labelOfPath, type Store, type StoredImage } from '@ffs/core';
import { pngDepth } from './png-shape.ts';

/** The one image of a classic volume that changes. It names all the others. */
export const CLASSIC_TABLE = 'i';
const PNG_HEAD_BYTES = 64;

export const saltOf = (label: string) => label.slice(2, 34);

/** Every file of a store, once. */
export async function listImages(store: Store, signal?: AbortSignal) {
  const images = new Map<string, StoredImage>();
  const [absentMembers, emptyMembers] = [new Set<string>(), new Set<string>()];
  for await (const page of store.list({ signal })) {
    for (const image of page.images) images.set(image.locator, image);
    for (const member of page.absentMembers ?? []) absentMembers.add(member);
    for (const member of page.emptyMembers ?? []) emptyMembers.add(member);
  }
  return { images: [...images.values()], absentMembers: [...absentMembers], emptyMembers: [...emptyMembers] };
}

/** The files that are FFS's, as far as that shows without a password. A stranger's files are not. */
export async function ownImages(store: Store, files: StoredImage[]): Promise<StoredImage[]> {
  const labelled = files.filter(({ label }) => isLabel(label));
  const sizes = new Map<string, number>();
  for (const label of labelsOf(labelled)) sizes.set(saltOf(label), (sizes.get(saltOf(label)) ?? 0) + 1);
  // A photo's pixels may look like a label by chance, but two photos will not share a salt.
  const own = labelled.filter(
    ({ name, label }) => labelOfPath(name) === label || sizes.get(saltOf(label)) !== 1,
  );
  if (!files.some(({ name }) => name === CLASSIC_TABLE)) return own;
  for (const file of files.filter(({ name, label }) => !name.includes('.') && !isLabel(label))) {
    const { bytes } = await store.get(file.locator, { start: 0, end: PNG_HEAD_BYTES });
    if (pngDepth(bytes) === 16) own.push(file);
  }
  return own;
}

export function labelsOf(images: StoredImage[]): Set<string> {
  return new Set(images.map(({ label }) => label));
}
