import type { Session } from '../session/session.ts';
import type { Target } from '../session/target.ts';

/** Until a new volume has opened, its id is not known, and its store stands for it. */
const flagOf = (of: Session | Target) => `ffs-unsaved-key ${'facts' in of ? of.facts.id : of.label}`;

// Where storage is blocked there is no reminder, and the key stays under Settings.

/** Whether this browser made the volume, and nobody has said here that its recovery key is saved. */
export function isKeyUnsaved(of: Session | Target): boolean {
  try {
    return localStorage.getItem(flagOf(of)) !== null;
  } catch {
    return false;
  }
}

export function setKeyUnsaved(of: Session | Target, unsaved: boolean): void {
  try {
    if (unsaved) localStorage.setItem(flagOf(of), '');
    else localStorage.removeItem(flagOf(of));
  } catch {}
}
