import type { ShareInfo } from '../api/volume.ts';
import { EMPTY } from '../bytes.ts';
import { type NamedRoot, ROOT_PREFIXES, type ShareRecord } from '../commits/named-roots.ts';
import { compareDots } from '../dot.ts';
import type { Draft, StateReader } from '../engine/engine.ts';
import { ShareToken } from './token.ts';

export interface Share extends Omit<ShareRecord, 'token'> {
  token: ShareToken;
  named: NamedRoot;
}

async function sharesUnder(roots: StateReader['roots'], prefix: string): Promise<Share[]> {
  return [...(await roots.withPrefix(prefix)).values()].flatMap((versions) => {
    const [named] = versions.toSorted((a, b) => compareDots(b.dot, a.dot));
    return named.share ? [{ ...named.share, token: new ShareToken(named.share.token), named }] : [];
  });
}

/** A revocation is a record of its own, so that no concurrent change can bring the share back. */
export async function sharesIn(roots: StateReader['roots']): Promise<{ active: Share[]; revoked: Share[] }> {
  const revoked = await sharesUnder(roots, ROOT_PREFIXES.revoked);
  const ended = new Set(revoked.map(({ token }) => token.id));
  const active = (await sharesUnder(roots, ROOT_PREFIXES.share)).filter(({ token }) => !ended.has(token.id));
  return { active: active.sort((a, b) => a.named.time - b.named.time), revoked };
}

export function infoOf({ token, path, follow, named }: Share): ShareInfo {
  return {
    id: token.id,
    path,
    follow,
    hasPassword: token.hasPassword,
    time: named.time,
    token: token.toString(),
  };
}

/** With the lock held. The token stays, since it is what recognises the share's images. */
export function revokeShare(draft: Draft, { token }: Pick<ShareRecord, 'token'>): void {
  const { id } = new ShareToken(token);
  const share = { path: '', follow: false, token, contentKey: EMPTY };
  const time = Math.floor(draft.catalog.now());
  draft.roots.set(ROOT_PREFIXES.share + id, []);
  draft.roots.set(ROOT_PREFIXES.revoked + id, [{ dot: draft.dot, time, message: '', root: [], share }]);
}
