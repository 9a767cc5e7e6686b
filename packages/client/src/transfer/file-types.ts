import type { Special, Stat } from '@ffs/core';

const TYPE_MASK = 0o170000;
const SPECIAL_TYPES = ['pipe', 'socket', 'character-device', 'block-device'] as const;

/** The type's part of a POSIX mode, which is the same on every system. */
export const TYPE_BITS = {
  file: 0o100000,
  directory: 0o040000,
  symlink: 0o120000,
  pipe: 0o010000,
  socket: 0o140000,
  'character-device': 0o020000,
  'block-device': 0o060000,
};

export function typeBitsOf({ kind, special }: Pick<Stat, 'kind' | 'special'>): number {
  return TYPE_BITS[special?.type ?? kind];
}

export function specialTypeOf(mode: number): Special['type'] | undefined {
  return SPECIAL_TYPES.find((type) => TYPE_BITS[type] === (mode & TYPE_MASK));
}

export function describeSpecial({ type }: Special): string {
  return { pipe: 'a named pipe', socket: 'a socket' }[type as string] ?? 'a device';
}

export function sameSpecial(a: Special | undefined, b: Special | undefined): boolean {
  return a?.type === b?.type && a?.major === b?.major && a?.minor === b?.minor;
}
