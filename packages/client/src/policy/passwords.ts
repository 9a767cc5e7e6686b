import { FfsError } from '@ffs/core';

/** Its word lists are larger than all the rest, so they are loaded only when a password is chosen. */
const strength = () => import('@ffs/core/strength');

export async function generatePassphrase(): Promise<string> {
  return (await strength()).generatePassphrase();
}

export interface PasswordRule {
  /** Whether strangers may be able to fetch the images. */
  isPublic: boolean;
  /** Take a password that cannot be typed, or a guessable one for public images. */
  force?: boolean;
  onWarning?: (message: string) => void;
}

/** Throws `usage` unless this may be set as the password of a volume, a share or a pool's owner. */
export async function checkNewPassword(password: string, rule: PasswordRule): Promise<void> {
  const refusal = (message: string) => new FfsError('usage', message, { next: 'force-password' });
  if (/\p{Cc}/u.test(password) && !rule.force) {
    throw refusal(
      'This password holds a line break or another control character, which no prompt or browser can take. Remove it.',
    );
  }
  if (/^\s|\s$/.test(password))
    rule.onWarning?.('This password has a space at one end. That counts, so it must always be given.');
  if (!(await strength()).isGuessable(password)) return;
  if (rule.isPublic && !rule.force) {
    throw refusal(
      'This password is easy to guess, and anyone who fetches the images can try guesses for ever. ' +
        'Choose a longer one, such as six random words.',
    );
  }
  rule.onWarning?.('This password is easy to guess for anyone who gets hold of the images.');
}
