import { inParallel } from '../async.ts';
import { equalBytes } from '../bytes.ts';
import type { Catalog } from '../images/catalog.ts';
import type { Keyring } from '../images/keyring.ts';
import { isForGuest, isOwnedBy, type LabelKeys } from '../images/label.ts';
import type { Environment } from './environment.ts';

// Each password that a rekey is tried with starts a copy that only it opens. The old volume notes the keys that
// recognise each copy's images, which decrypt nothing, so that the attempt which succeeds can delete the others.

const isOf = (attempt: LabelKeys, keyring: Keyring) => equalBytes(attempt.owner, keyring.labelKeys.owner);

const imagesOf = (catalog: Catalog, { owner }: LabelKeys) =>
  catalog.all().filter(({ label }) => label && isOwnedBy(label, owner));

/** Whether the copy was finished, so that a password opens it. */
export function hasPassword(catalog: Catalog, attempt: LabelKeys): boolean {
  return imagesOf(catalog, attempt).some(({ label }) => label && !isForGuest(label, attempt.nobody));
}

export function deleteAttempt(catalog: Catalog, attempt: LabelKeys): Promise<void> {
  return inParallel(imagesOf(catalog, attempt), 4, ({ image }) => catalog.delete(image));
}

/** The attempts with that of `successor` last, or undefined if it is last already. */
export function withLatestAttempt(attempts: LabelKeys[], successor: Keyring): LabelKeys[] | undefined {
  if (attempts.length > 0 && isOf(attempts[attempts.length - 1], successor)) return undefined;
  return [...attempts.filter((attempt) => !isOf(attempt, successor)), successor.labelKeys];
}

/** Only a whole copy may call this. It leaves later attempts alone, so that two at once never delete each other. */
export async function deleteEarlierAttempts({ catalog, keyring }: Environment, attempts: LabelKeys[]) {
  const own = attempts.findIndex((attempt) => isOf(attempt, keyring));
  for (const attempt of attempts.slice(0, Math.max(0, own)))
    if (!hasPassword(catalog, attempt)) await deleteAttempt(catalog, attempt);
}

export function warnOfOtherCopies({ catalog, keyring, warn }: Environment, attempts: LabelKeys[]): void {
  if (!attempts.some((attempt) => !isOf(attempt, keyring) && hasPassword(catalog, attempt))) return;
  warn(
    'Another rekey finished its copy under another password, which may be the old one. That copy may have been ' +
      'written to since, so it stays in the store as a volume of its own, and that password opens it.',
  );
}
