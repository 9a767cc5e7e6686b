import { FfsError } from '@ffs/core';

/** rclone passes on the words of seventy services and no code, so wording is all there is to go by. */
const KINDS = {
  unknownRemote: /didn't find section in config|didn't find backend|couldn't find type field/i,
  clock: /RequestTimeTooSkewed|check your iat and exp values/i,
  rateLimit:
    /\b429\b|too.?many.?(requests|write)|rate.?limit|slow.?down|throttl|activityLimitReached|per (minute|second|100 seconds)/i,
  /** These last for hours, and making room would not help. */
  allowance: /(download|transaction|bandwidth).?(quota|cap|limit)|dailyLimitExceeded|per day/i,
  full: /\b507\b|no space left|quota.?(exceeded|limit)|over.?quota|insufficient.?(space|storage)|storage.?(cap|limit).?exceeded/i,
  refused:
    /\b40[13]\b|unauthori[sz]ed|forbidden|(access|permission).?denied|invalid_grant|(empty|access).token|decrypt configuration/i,
};
/** Dropbox writes its errors like paths. */
const DROPBOX_TAG = /\b(too_many_[a-z_]+|insufficient_space|[a-z]+_access_token)(?=\/)/g;
const LONGEST_QUOTE = 600;

export function rcloneFailure(address: string, text: string): FfsError {
  const reason = text.trim().replace(/\s+/g, ' ').replace(/\.$/, '');
  // Paths and URLs may hold any word or number.
  const words = [
    ...reason.split(' ').filter((word) => !word.includes('/')),
    ...(reason.match(DROPBOX_TAG) ?? []),
  ];
  const is = (kind: keyof typeof KINDS) => KINDS[kind].test(words.join(' '));
  const says = `${address}: rclone says "${reason.slice(0, LONGEST_QUOTE)}".`;
  if (is('unknownRemote')) {
    return new FfsError(
      'usage',
      `${says} "rclone listremotes" names your remotes, and "rclone config" adds one.`,
    );
  }
  if (is('clock'))
    return new FfsError('restricted', `${says} The host's clock and this device's differ.`, {
      next: 'set-clock',
    });
  if (is('rateLimit'))
    return new FfsError('unreachable', `${address} asks for a slower pace.`, {
      rateLimited: true,
      cause: text,
    });
  if (is('allowance'))
    return new FfsError(
      'restricted',
      `${says} An allowance at the host is used up. Raise it, or try tomorrow.`,
    );
  if (is('full')) return new FfsError('full', says, { next: 'free-space' });
  if (is('refused')) return new FfsError('restricted', `${says} Check the sign-in with "rclone config".`);
  return new FfsError('unreachable', says, { retryable: true });
}
