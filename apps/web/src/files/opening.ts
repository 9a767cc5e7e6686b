import { parentOf } from '../paths.ts';
import type { Workspace } from '../shell/workspace.ts';
import type { Place } from '../worker/types.ts';

/** What the top folder is called on screen and in a download. */
export function topName({ session: { facts } }: Workspace): string {
  return facts.format === 'share' ? facts.shared?.name || 'Shared files' : 'Files';
}

/** Opens the folder or file that a path leads to, through any symbolic links. False if it leads nowhere. */
export async function goTo({ api, router }: Workspace, { path, at }: Place): Promise<boolean> {
  const target = await api.follow({ path, at });
  if (target?.kind === 'directory') router.go({ view: 'files', path: target.path, at });
  else if (target) router.go({ view: 'files', path: parentOf(target.path), at, preview: target.path });
  return target !== undefined;
}
