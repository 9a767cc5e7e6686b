import { FfsError } from '@ffs/core';
import { isUserId } from './address.ts';
import { type Api, numberOf, payload, textOf, transientFailure } from './api.ts';

const NOT_FOUND = 1;
const DELETED = 5;

function noSuchAccount(user: string): FfsError {
  const message = `Flickr has no account ${JSON.stringify(user)}: the name is mistyped, or the account is closed.`;
  return new FfsError('restricted', `${message} Check the address.`);
}

export function downloadsRestricted(userId: string): FfsError {
  return new FfsError(
    'restricted',
    `The Flickr account ${userId} has restricted downloads of its originals. Its owner can allow them for ` +
      'anyone in Flickr\'s settings, under "Privacy & Permissions".',
  );
}

/** Takes an account's id, the name in its photostream's URL, or its username. */
export async function findUserId(api: Api, user: string): Promise<string> {
  if (isUserId(user)) return user;
  let answer = await api('urls.lookupUser', {
    url: `https://www.flickr.com/photos/${encodeURIComponent(user)}/`,
  });
  if (answer.code === NOT_FOUND) answer = await api('people.findByUsername', { username: user });
  if (answer.code === NOT_FOUND) throw noSuchAccount(user);
  return checkedUserId(payload(answer, 'user').id);
}

export function checkedUserId(value: unknown): string {
  if (!isUserId(textOf(value))) throw transientFailure('a reply that cannot be read');
  return textOf(value);
}

/** Throws `restricted`, with the cause, if the account is closed or free. */
export async function requireProAccount(api: Api, userId: string, signal?: AbortSignal): Promise<void> {
  const answer = await api('people.getInfo', { user_id: userId }, signal);
  if (answer.code === NOT_FOUND) throw noSuchAccount(userId);
  if (answer.code === DELETED) {
    const message = `The Flickr account ${userId} is closed.`;
    throw new FfsError(
      'restricted',
      `${message} Open a copy of the volume, or ask Flickr to restore the account.`,
    );
  }
  if (numberOf(payload(answer, 'person').ispro) === 0) {
    throw new FfsError(
      'restricted',
      `The Flickr account ${userId} is a free one, and Flickr serves originals only for Pro accounts. ` +
        'FFS can use it once it has a Pro subscription.',
    );
  }
}
