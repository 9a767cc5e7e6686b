import { FfsError } from '../errors.ts';

/** Why something is refused while a pool's members are `absent`, of which some may be `empty` folders. */
export function membersAway(absent: string[], empty: string[], consequence: string): FfsError {
  const silent = absent.filter((member) => !empty.includes(member));
  if (silent.length > 0) {
    const message = `The pool cannot reach ${silent.join(', ')}, so ${consequence}. Bring it back if you can.`;
    return new FfsError('unreachable', message, { next: 'remove-lost-member' });
  }
  return new FfsError(
    'unreachable',
    `The pool finds no images in ${absent.join(', ')}, so ${consequence}. Mount its disk, or if that is new, repair the volume.`,
    { next: 'remove-lost-member' },
  );
}
