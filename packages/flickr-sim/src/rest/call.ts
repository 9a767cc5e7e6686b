import type { Account, Permission } from '../accounts.ts';
import { Refusal } from '../replies.ts';
import type { World } from '../world.ts';

export interface Call {
  world: World;
  /** The account that signed the call. */
  viewerId: string | undefined;
  parameter(name: string): string | undefined;
  /** A number in the type that Flickr feels like today. */
  drift(value: number): number | string;
}

export interface Method {
  /** Methods that need more than `read` also need POST. */
  needs?: Permission;
  run(call: Call): object | Promise<object>;
}

/** The account named by `user_id`. Each method has its own codes for one that is unknown or closed. */
export function namedAccount(call: Call, codes: { unknown: number; closed: number }): Account {
  const id = call.parameter('user_id');
  const account = call.world.library.accounts.get((id === 'me' ? call.viewerId : id) ?? '');
  if (!account) throw new Refusal(codes.unknown, 'User not found');
  if (account.state === 'closed') {
    throw new Refusal(codes.closed, codes.closed === codes.unknown ? 'User not found' : 'User deleted');
  }
  return account;
}
