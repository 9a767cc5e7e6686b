import type { Device, FindOptions, JoinRequest } from '@ffs/client';
import { thisMachine, withLibraryPrimitives } from '@ffs/client/node';
import { FfsError, type Platform } from '@ffs/core';
import { nodePlatform } from '@ffs/core/node';
import type { StoreOptions } from '@ffs/stores';
import { withThreads } from '../threads/pool.ts';
import { withAdvice } from './advice.ts';
import type { CommonOptions } from './command.ts';
import { Output } from './output.ts';
import { askPassword, givenPassword, type PasswordSource } from './password.ts';
import { askYesNo, canAsk } from './prompt.ts';
import { quote } from './quote.ts';
import { storeFlagsOf } from './store.ts';

const STEPS = {
  listing: 'Listing the store',
  deriving: 'Checking the password',
  opening: 'Opening the volume',
};

export function ownerPassword(file?: string): PasswordSource {
  return { file, flag: '--owner-password-file', variable: 'FFS_OWNER_PASSWORD' };
}

/** This machine, as the command line's flags describe it. */
export function deviceOf(
  options: CommonOptions,
  platform: Platform = withThreads(withLibraryPrimitives(nodePlatform)),
  stores: StoreOptions = {},
): Device {
  return thisMachine({
    platform,
    trace: options.trace,
    stores: { ...storeFlagsOf(options), ...stores },
    async ownerPassword({ joined }) {
      if (options.keepSealed) return undefined;
      const source = ownerPassword(options.ownerPasswordFile);
      const question = "The pool's owner password signs this machine in to its members (Enter to skip):";
      const mayAsk = joined.length > 0 && canAsk();
      return (await givenPassword(source)) ?? (mayAsk ? askPassword(source, question) : undefined);
    },
  });
}

async function joinPool({ pool, members, isOpen }: JoinRequest, options: CommonOptions): Promise<boolean> {
  const list = members.map(({ address }) => `\n  ${quote(address)}`).join('');
  const finding = `This volume is spread over the pool ${pool}, whose further members are:${list}`;
  if (options.joinPool) new Output(options).note(finding);
  // Work that is under way goes on with the members that it has.
  if (options.joinPool || isOpen) return options.joinPool ?? false;
  if (!canAsk()) throw new FfsError('usage', `${finding}\nIf you know them all, add --join-pool this once.`);
  if (await askYesNo(`${finding}\nUse them?`, '')) return true;
  throw new FfsError('cancelled', 'Cancelled. Nothing was changed.');
}

/** The client's questions and notices, put to the user of this command. */
export function findOptionsOf(options: CommonOptions): FindOptions {
  const out = new Output(options);
  return {
    format: options.format,
    joinPool: (request) => joinPool(request, options),
    onPoolChange: (members) =>
      out.note(`The pool's members have changed. Now using ${members.map(quote).join(', ')}.`),
    onWarning: (message, next) => out.warn(withAdvice(message, next)),
    onStep: (step) => out.progress(STEPS[step]),
  };
}
