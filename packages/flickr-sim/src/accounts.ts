import { randomBytes, randomInt } from 'node:crypto';

/** `restricted` is a Pro account that lets nobody else download its originals. */
export const ACCOUNT_STATES = ['pro', 'free', 'restricted', 'closed'] as const;
export type AccountState = (typeof ACCOUNT_STATES)[number];

/** From the least to the most. */
export const PERMISSIONS = ['read', 'write', 'delete'] as const;
export type Permission = (typeof PERMISSIONS)[number];

export const API_KEY = '0123456789abcdef0123456789abcdef';
export const API_SECRET = 'fedcba9876543210';

export interface Account {
  id: string;
  username: string;
  /** The name in the photostream's URL, which is not the username. */
  alias: string;
  state: AccountState;
}

export interface Token {
  token: string;
  secret: string;
  userId: string;
  permission: Permission;
}

export function newAccount(number: number, state: AccountState): Account {
  return { id: `${10_000_000 + number}@N01`, username: `Account ${number}`, alias: `stream${number}`, state };
}

export function newTokenPair(): { token: string; secret: string } {
  const digits = `72157${randomInt(1e11, 1e12)}`;
  return { token: `${digits}-${randomBytes(8).toString('hex')}`, secret: randomBytes(8).toString('hex') };
}

export function permits(token: Token | undefined, needed: Permission): token is Token {
  return token !== undefined && PERMISSIONS.indexOf(token.permission) >= PERMISSIONS.indexOf(needed);
}

export function showsOriginals(account: Account, viewerId: string | undefined): boolean {
  return account.state === 'pro' || (account.state === 'restricted' && viewerId === account.id);
}
