import { FfsError } from '@ffs/core';

/** rclone passes on the words of seventy services and no code, so wording is all there is to go by. */
const KINDS = {
  unknownRemote: /didn't find section in config|didn't find backend|couldn't find type field/i,
  rateLimit: /\b429\b|too.?many.?requests|rate.?limit|slow.?down/i,
  full: /\b507\b|no space left|quota.?(exceeded|limit)|insufficient.?(space|storage)/i,
  refused:
    /\b40[13]\b|unauthori[sz]ed|forbidden|(access|permission).?denied|invalid_grant|empty token|decrypt configuration/i,
};

export function rcloneFailure(address: string, text: string): FfsError {
  const reason = text.trim().replace(/\s+/g, ' ').replace(/\.$/, '').slice(0, 600);
  // Paths and URLs may hold any word or number.
  const words = reason.replace(/\S*\/\S*/g, '');
  const says = `${address}: rclone says "${reason}".`;
  if (KINDS.unknownRemote.test(words)) {
    return new FfsError(
      'usage',
      `${says} "rclone listremotes" names your remotes, and "rclone config" adds one.`,
    );
  }
  if (KINDS.rateLimit.test(words)) return new FfsError('unreachable', says, { rateLimited: true });
  if (KINDS.full.test(words)) return new FfsError('full', says, { next: 'free-space' });
  if (KINDS.refused.test(words))
    return new FfsError('restricted', `${says} Check the sign-in with "rclone config".`);
  return new FfsError('unreachable', says, { retryable: true });
}
