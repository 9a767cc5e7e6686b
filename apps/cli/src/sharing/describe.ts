import type { ShareInfo } from '@ffs/core';

export function shareToJson(share: ShareInfo, link: string | undefined) {
  return { ...share, time: new Date(share.time), link };
}

export function describeKind({ follow, hasPassword }: ShareInfo): string {
  return `${follow ? 'following' : 'frozen'}${hasPassword ? ', with password' : ''}`;
}
