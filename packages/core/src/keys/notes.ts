import { inParallel } from '../async.ts';
import { KIB } from '../bytes.ts';
import type { Environment } from '../commits/environment.ts';
import { formatOfKeys } from '../commits/format.ts';
import { compareDots, randomId, sameDot, WRITER_BYTES } from '../dot.ts';
import { Reader } from '../encoding/buffers.ts';
import { bytes, encode } from '../encoding/codec.ts';
import { damage, FfsError, hasCode } from '../errors.ts';
import { newIds, uploadImage } from '../images/batch.ts';
import type { OwnImage } from '../images/catalog.ts';
import { firstThatWorks, ImageFetcher } from '../images/image-fetcher.ts';

const LONGEST_NOTE = 64 * KIB;

/** Newest first. */
export function noteImages({ catalog, keyring }: Environment): OwnImage[] {
  const notes = catalog.own(keyring).filter(({ kind }) => kind === 'note');
  return notes.sort((a, b) => compareDots(b.dot, a.dot));
}

export function newestNoteIds(environment: Environment): string[] {
  const notes = noteImages(environment);
  return [...new Set(notes.filter(({ dot }) => sameDot(dot, notes[0].dot)).map(({ id }) => id))].sort();
}

/** Only its several note images tell a copy of a pool from a member, so a copy must not be left with one. */
export function isCopyOfPool(environment: Environment): boolean {
  return !environment.catalog.store.traits.members && newestNoteIds(environment).length > 1;
}

/** The newest note, but for the `skipped` newest. */
export async function readNote(environment: Environment, skipped = 0): Promise<Uint8Array | undefined> {
  let notes = noteImages(environment);
  for (let left = skipped; left > 0; left--) notes = notes.filter(({ dot }) => !sameDot(dot, notes[0].dot));
  if (notes.length === 0) return undefined;
  const fetcher = new ImageFetcher(environment.platform, environment.catalog, environment.keyring);
  const read = async (note: OwnImage) => {
    const payload = await fetcher.verifiedPayload(note);
    return bytes.read(
      new Reader(await fetcher.unwrap({ size: payload.length, masked: true }, note.id, payload)),
    );
  };
  const missing = damage("The volume's note is missing from the store.");
  const readAny = (some: OwnImage[]) => firstThatWorks(some, read, () => missing);
  const older = notes.filter(({ dot }) => !sameDot(dot, notes[0].dot));
  // An older note stands in for a corrupt one. One that has vanished or is out of reach may say that a member has left.
  return readAny(notes.filter((note) => !older.includes(note))).catch((error) =>
    error !== missing && hasCode(error, 'damaged') && older.length > 0
      ? readAny(older)
      : Promise.reject(error),
  );
}

export async function writeNote(
  environment: Environment,
  note: Uint8Array,
  format = formatOfKeys(environment),
): Promise<void> {
  const { platform, catalog } = environment;
  if (note.length > LONGEST_NOTE) throw new FfsError('E2BIG', 'A note may take 64 KiB.');
  const old = noteImages(environment);
  const clock = Math.max(Math.floor(catalog.now()), (old[0]?.dot.clock ?? 0) + 1);
  const dot = { writer: randomId(platform, WRITER_BYTES), clock };
  await catalog.onEveryMember(async (member) => {
    const [id] = newIds(platform, 1);
    await uploadImage(
      environment,
      { id, kind: 'note', format, dot, masked: true, body: [encode(bytes, note)] },
      { member },
    );
    const replaced = old.filter(({ image }) => image.member === member);
    await inParallel(replaced, 4, ({ image }) => catalog.delete(image));
  });
  await catalog.handOver();
}

/** Stores the note again if a member lacks a `good` copy of the newest. */
export async function restoreNote(
  environment: Environment,
  isGood: (note: OwnImage) => boolean,
): Promise<void> {
  const notes = noteImages(environment);
  const current = notes.filter((note) => sameDot(note.dot, notes[0].dot) && isGood(note));
  const isEverywhere = environment.catalog.members.every((member) =>
    current.some(({ image }) => image.member === member),
  );
  const note = isEverywhere || !notes.some(isGood) ? undefined : await readNote(environment);
  if (note) await writeNote(environment, note);
}
