import { confirm, confirmOnTerminal } from '../frame/consent.ts';
import { quote } from '../frame/quote.ts';
import type { Session } from '../frame/session.ts';

/** Asks before a collection whose grace period is too short to protect other writers. */
export async function warnOfWriters({ out, pending }: Session, graceMs: number, options: { yes?: boolean }) {
  const period = graceMs === 0 ? 'no grace period' : 'so short a grace period';
  out.warn(`With ${period}, no other device may be writing to this volume: what it writes could be lost.`);
  const [mount] = (await pending()).mounts;
  if (!mount) return confirmOnTerminal('Go on?', options);
  out.warn(`The volume is mounted on ${quote(mount.mountPoint)}. Unmount it first.`);
  await confirm('Go on even so?', options);
}
