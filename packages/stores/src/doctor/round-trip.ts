import { hasCode, type Store, type StoredImage } from '@ffs/core';
import { whenListed } from '../contract/listed.ts';
import { hasSamePixels, isSame } from '../copy/pixels.ts';
import { isTestName } from '../names/image-names.ts';
import { type Check, failure, ok, problem, type Verdict, warning } from './findings.ts';
import { checkRanges, RECOMPRESSES } from './reads.ts';
import { newTestName, randomPng } from './test-image.ts';

const LONGEST_WAIT_MS = 60_000;
/** No run that is still going on has an image this old. */
const LEFT_BEHIND_MS = 3_600_000;
const RECENT_MS = 7 * 24 * 3_600_000;

export interface RoundTrip {
  bytes: number;
  /** Put before the image's name. */
  folder?: string;
  signal?: AbortSignal;
  /** Further checks, while the image is there. `listed` is its entry in the listing. */
  whileStored?(listed: StoredImage, png: Uint8Array): Promise<void>;
}

/** Deletes the image called `name`, however often it arrived, and those that killed runs left. Nothing else. */
async function deleteTestImages(
  store: Store,
  name: string,
  stored: StoredImage | undefined,
): Promise<Verdict | undefined> {
  if (stored) await store.delete(stored.locator);
  let isStillListed = false;
  const left = new Set<string>();
  for await (const page of store.list({ since: (stored?.time ?? Date.now()) - RECENT_MS })) {
    for (const { label, locator, time } of page.images) {
      if (locator === stored?.locator) isStillListed = true;
      else if (label === name || (isTestName(label) && page.time - time > LEFT_BEHIND_MS)) left.add(locator);
    }
    // Where listings lag, as on Flickr, calls are counted too, and the first page has the newest.
    if (store.traits.listingLagMs > LONGEST_WAIT_MS) break;
  }
  for (const locator of left) await store.delete(locator);
  if (!stored) return undefined;
  const fetched = await store.get(stored.locator, { start: 0, end: 1 }).catch((error) => {
    if (!hasCode(error, 'image-missing')) throw error;
  });
  if (fetched || (isStillListed && store.traits.listingLagMs === 0))
    return problem(
      'The host reports a deletion as done, and still has the image. Check its retention rules and any cache before it.',
    );
  return ok('The test image is deleted.');
}

/** Takes a test image through all that a volume does with its own. */
export async function checkRoundTrip(
  store: Store,
  check: Check,
  { bytes, folder = '', signal, whileStored }: RoundTrip,
): Promise<void> {
  const [name, png] = [folder + newTestName(), randomPng(bytes)];
  let stored: StoredImage | undefined;
  try {
    await check('write', async () => {
      // Not to be broken off: the host might store it all the same, and list it too late to be deleted.
      stored = await store.put(name, png);
      return ok('A test image is stored.');
    });
    if (!stored) return;
    const image = stored;
    let listed: StoredImage | undefined;
    await check('list', async () => {
      const lagMs = Math.min(store.traits.listingLagMs, LONGEST_WAIT_MS);
      listed = await whenListed(store, image, { lagMs, signal });
      if (listed?.label === name) return ok('The listing shows it.');
      if (listed) return problem('The host lists it under another name. Use another store.');
      const advice =
        lagMs < store.traits.listingLagMs
          ? 'The listing may only be late, so try again.'
          : 'Check any filter or cache before the host.';
      return problem(
        `The listing does not show it${lagMs > 0 ? ' after a minute' : ''}, so no other device would find a volume. ${advice}`,
      );
    });
    let kept = png;
    const isRead = await check('read', async () => {
      kept = (await store.get(image.locator, undefined, signal)).bytes;
      if (isSame(kept, png)) return ok('The same bytes came back.');
      return (await hasSamePixels(png, kept))
        ? warning(RECOMPRESSES)
        : problem('The host altered a test image. Turn off its image optimisation, or use another store.');
    });
    if (isRead) await check('range', () => checkRanges(store, image.locator, kept, signal));
    if (isRead && listed) await whileStored?.({ ...listed, expires: image.expires }, png);
  } finally {
    await check('delete', async () => {
      const verdict = await deleteTestImages(store, name, stored).catch(failure);
      if (!stored || verdict?.status !== 'problem') return stored && verdict;
      // Keys that may only add are a way to protect a backup.
      const effect = `Until deleting works, no space is freed and old passwords keep opening. Remove the test image ${name.slice(0, folder.length + 24)}… by hand.`;
      return warning(`${verdict.message} ${effect}`);
    });
  }
}
