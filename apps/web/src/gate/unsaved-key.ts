import type { Session } from '../session/session.ts';

const flagOf = ({ facts }: Session) => `ffs-unsaved-key ${facts.id}`;

// Where storage is blocked there is no reminder, and the key stays under Settings.

/** Whether this browser made the volume, and nobody has said here that its recovery key is saved. */
export function isKeyUnsaved(session: Session): boolean {
  try {
    return localStorage.getItem(flagOf(session)) !== null;
  } catch {
    return false;
  }
}

export function setKeyUnsaved(session: Session, unsaved: boolean): void {
  try {
    if (unsaved) localStorage.setItem(flagOf(session), '');
    else localStorage.removeItem(flagOf(session));
  } catch {}
}
