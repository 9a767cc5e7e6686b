import { FfsError, hasCode, isLabel, isPrivateLabel } from '@ffs/core';
import type { HostStore } from '../contract/host-store.ts';
import { whenListed } from '../contract/listed.ts';
import { requireProAccount } from './account.ts';
import { codeError } from './api.ts';
import { Arrivals } from './arrivals.ts';
import { credentialsOf } from './credentials.ts';
import type { Line } from './line.ts';
import { Photostream } from './photostream.ts';
import { FLICKR_TRAITS } from './public-store.ts';
import { Session } from './session.ts';
import type { FlickrSignIn } from './signer.ts';

const NOT_FOUND = 1;
const CLASSIC_TITLE = /^\d{19}$/;

const AWAITING_LISTING = 'Waiting for Flickr to list a test image, for 10 minutes at most.';

function notListed(reader: string, advice: string): FfsError {
  const message = `Flickr took a test image but does not list it for ${reader}, so no other device would find the volume.`;
  return new FfsError('restricted', `${message} ${advice}`);
}

async function proveRoundTrip(reader: Photostream, id: string, png: Uint8Array): Promise<void> {
  const { bytes } = await reader.get(id).catch((error) => {
    if (!hasCode(error, 'image-missing')) throw error;
    throw new FfsError(
      'restricted',
      "Flickr does not show this account's new photos to visitors. Check that its safety level is Safe.",
    );
  });
  if (bytes.length !== png.length || bytes.some((byte, at) => byte !== png[at])) {
    throw new FfsError(
      'restricted',
      'Flickr altered a test image, so it cannot hold a volume. Use another store.',
    );
  }
}

/** The signed-in account. */
export async function openOwnerStore(
  signIn: FlickrSignIn & { userId: string },
  line: Line,
  askedPrivate: boolean,
): Promise<HostStore> {
  const session = new Session(signIn, line);
  const { get, endpoints, owner, visitor } = session;
  const { userId } = signIn;
  const listed = { public: false, private: false, privateByLabel: false };
  const arrivals = line.hidesReplies ? new Arrivals((since) => photos.list({ since }), line) : undefined;
  const access = { userId, isOwner: true, api: owner, get, endpoints, guessTime: arrivals?.hostTime };
  const photos: Photostream = new Photostream(access, (photo) => {
    arrivals?.note(photo);
    if (isPrivateLabel(photo.title)) listed.privateByLabel = true;
    else if (isLabel(photo.title) || CLASSIC_TITLE.test(photo.title))
      listed[photo.isPublic ? 'public' : 'private'] = true;
  });
  // An account whose images are all private stays so, even if a later command forgets to ask.
  const isPrivate = () => askedPrivate || ((listed.private || listed.privateByLabel) && !listed.public);
  const keepsPrivate = (label: string) => isPrivateLabel(label) || isPrivate();
  /** Images that are private by their labels say nothing about the account's others. */
  const isKnown = () => askedPrivate || listed.public || listed.private;
  /** Whether there have been listings, but only of what is new. Those may show none of FFS's images. */
  let mayHaveMissedPhotos: boolean | undefined;
  let learning: Promise<void> | undefined;

  async function learnPrivacy(): Promise<void> {
    if (!mayHaveMissedPhotos || isKnown()) return;
    for await (const _ of photos.list()) if (isKnown()) break;
    mayHaveMissedPhotos = false;
  }

  return {
    address: `flickr:as:${userId}`,
    traits: { ...FLICKR_TRAITS, public: !askedPrivate },
    list(options) {
      mayHaveMissedPhotos = options?.since !== undefined && (mayHaveMissedPhotos ?? true);
      return photos.list(options);
    },
    get: photos.get,

    async put(label, png, options) {
      if (png.length > FLICKR_TRAITS.maxImageBytes)
        throw new FfsError('EFBIG', 'Flickr takes no image over 200 MB.');
      if (!isPrivateLabel(label)) {
        learning ??= learnPrivacy().finally(() => {
          learning = undefined;
        });
        await learning;
      }
      const send = () => session.upload(label, png, !keepsPrivate(label), options?.signal);
      const { id, time } = await (arrivals?.upload(label, send, options?.signal) ?? send());
      return { label, locator: id, name: id, time };
    },

    async delete(id) {
      const { code } = await owner('photos.delete', { photo_id: id });
      if (code !== undefined && code !== NOT_FOUND) throw codeError(code);
      photos.forget(id);
      arrivals?.forget(id);
    },

    // FFS works only with Pro accounts, and those have no limit.
    space: async () => ({}),
    credentials: async () => credentialsOf(signIn, isPrivate()),

    async prove(image, png, signal) {
      // A free account may still serve a small original, which would prove nothing about large ones.
      await requireProAccount(visitor, userId);
      const outsider = new Photostream({ userId, isOwner: false, api: visitor, get, endpoints });
      const isShown = !keepsPrivate(image.label);
      await proveRoundTrip(isShown ? outsider : photos, image.locator, png);
      const wait = {
        lagMs: FLICKR_TRAITS.listingLagMs,
        signal,
        onWait: () => line.onWait?.(AWAITING_LISTING),
      };
      if (!(await whenListed(photos, image, wait))) throw notListed('its owner', 'Use another store.');
      if (isShown && !(await whenListed(outsider, image, wait)))
        throw notListed(
          'visitors',
          "Check that the account's safety level is Safe, or keep the photos private.",
        );
    },

    keepsDeleted: async () =>
      "Flickr's image server may go on serving a deleted photo to whoever knows its address, and old passwords open it.",

    async publicSource() {
      if (!isKnown()) for await (const _ of photos.list()) if (isKnown() || !listed.privateByLabel) break;
      const { apiKey, flickrUrl } = signIn;
      return isPrivate() ? undefined : { address: `flickr:${userId}`, apiKey, flickrUrl };
    },
  };
}
