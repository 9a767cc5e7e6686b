import { FfsError, type Volume } from '@ffs/core';

export function partOf<Name extends 'history' | 'shares' | 'keys' | 'upkeep'>(volume: Volume, name: Name) {
  const found = volume[name];
  if (!found) throw new FfsError('ENOTSUP', `A ${volume.format} volume has no ${name}.`);
  return found;
}
