import { type ErrorCode, FfsError, type NextStep } from '@ffs/core';

const TITLES: Partial<Record<ErrorCode, string>> = {
  'no-volume': 'Nothing opens with this password',
  unreachable: 'The store cannot be reached',
  restricted: 'The host refuses access',
  full: 'The store is full',
  'image-missing': 'An image is missing',
  damaged: 'Stored data is damaged',
  'rolled-back': 'The store has gone back in time',
  'newer-format': 'This needs a newer FFS',
  unsupported: 'This browser cannot do that',
  usage: 'That does not look right',
  cancelled: 'Cancelled',
  ENOENT: 'It is not there any more',
  EEXIST: 'That is taken',
  EROFS: 'This volume is read-only',
  ENAMETOOLONG: 'The name is too long',
};

/** For errors that name no next step of their own. */
const NEXT_STEPS: Partial<Record<ErrorCode, NextStep>> = {
  full: 'free-space',
  'image-missing': 'check',
  damaged: 'check',
};

export function describeError(error: unknown): { title: string; message: string; next?: NextStep } {
  const known = error instanceof FfsError ? error : undefined;
  const title = known?.next === 'add-rule' ? 'A rule is missing' : known && TITLES[known.code];
  return {
    title: title ?? 'That did not work',
    message: error instanceof Error ? error.message : String(error),
    next: known && (known.next ?? NEXT_STEPS[known.code]),
  };
}
