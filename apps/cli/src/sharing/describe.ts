import type { ShareInfo } from '@ffs/core';

/** Without what opens it. */
export function shareToJson({ id, path, follow, hasPassword, time }: ShareInfo) {
  return { id, path, follow, hasPassword, time: new Date(time) };
}

export function describeKind({ follow, hasPassword }: ShareInfo): string {
  return `${follow ? 'following' : 'frozen'}${hasPassword ? ', with password' : ''}`;
}
