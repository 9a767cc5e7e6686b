import { parentOf } from '../paths.ts';
import type { Router } from '../shell/router.ts';
import type { Entry } from '../worker/types.ts';

/** Opens a folder, or previews anything else, in the state that the entry is from. */
export function showEntry(router: Router, { kind, path, at }: Pick<Entry, 'kind' | 'path' | 'at'>): void {
  if (kind === 'directory') router.go({ view: 'files', path, at });
  else router.go({ view: 'files', path: parentOf(path), at, preview: path });
}
