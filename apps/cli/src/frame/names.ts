import { FfsError } from '@ffs/core';
import { savedNames, updateSettings } from '@ffs/machine';
import type { CommonOptions } from './command.ts';
import { quote } from './quote.ts';

/** Throws unless `name` can be saved. It must not look like a path or an address. */
export async function checkNewName(name: string, options: CommonOptions): Promise<void> {
  if (!options.trace)
    throw new FfsError('usage', 'A saved name stays on this machine, so --no-trace forbids it.');
  if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,63}$/u.test(name)) {
    throw new FfsError(
      'usage',
      `${quote(name)} cannot be a name. Use up to 64 letters, digits, ".", "_" and "-".`,
    );
  }
  if ((await savedNames()).has(name)) {
    throw new FfsError('EEXIST', `The name ${name} is taken. Free it with "ffs name remove ${name}".`);
  }
}

/** Undefined forgets the name. */
export async function saveName(name: string, address: string | undefined): Promise<void> {
  const names = await savedNames();
  if (address === undefined) names.delete(name);
  else names.set(name, address);
  await updateSettings({ names: Object.fromEntries(names) });
}
