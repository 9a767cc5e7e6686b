// The three trees of a sync. A path is relative to the top, with no slash at either end.

import type { FileKind } from '@ffs/core';

export type Side = 'local' | 'volume';
export const SIDES: Side[] = ['local', 'volume'];

/** What one side shows of a file without its being read. It differs after any change. A folder has only `id` and `mode`. */
export interface Version {
  kind: FileKind;
  /** It stays the same through a rename. */
  id: string;
  size: number;
  mtime: number;
  ctime: number;
  mode: number;
}

export interface Seen extends Version {
  children?: Map<string, Found>;
  /** As in the volume's `Stat`. */
  position?: string;
}

/** Nothing is done, on either side, at or below a name that is `ignored` or `unknown`. The first also ends an agreement. */
export type Found = Seen | 'ignored' | 'unknown';

/** What each side showed when the two last had the same contents. */
export interface Agreed extends Record<Side, Version> {
  children?: Map<string, Agreed>;
  /** The volume's fingerprint of this folder, at a time when it held exactly these children. */
  fingerprint?: string;
}

export interface Trees extends Record<Side, Seen> {
  agreed: Agreed;
}

export const otherSide = (side: Side): Side => (side === 'local' ? 'volume' : 'local');
export const childPath = (folder: string, name: string) => (folder ? `${folder}/${name}` : name);
export const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf('/')));
export const lastName = (path: string) => path.slice(path.lastIndexOf('/') + 1);
export const isFolder = (version: Version | undefined) => version?.kind === 'directory';
export const isFile = <T extends Version>(version: T | undefined): version is T =>
  !!version && !isFolder(version);

export function folderVersion(id: string, mode: number): Version {
  return { kind: 'directory', id, size: 0, mtime: 0, ctime: 0, mode };
}

export function versionOf({ kind, id, size, mtime, ctime, mode }: Version): Version {
  return kind === 'directory' ? folderVersion(id, mode) : { kind, id, size, mtime, ctime, mode };
}

export function sameVersion(a: Version | undefined, b: Version | undefined): boolean {
  if (a === b || !a || !b) return a === b;
  return (
    a.ctime === b.ctime && a.mtime === b.mtime && a.size === b.size && a.id === b.id && a.kind === b.kind
  );
}

export function nothingAgreed(): Agreed {
  return { local: folderVersion('', 0), volume: folderVersion('', 0), children: new Map() };
}

export function nodeAt(top: Agreed, path: string): Agreed | undefined;
export function nodeAt(top: Seen, path: string): Found | undefined;
export function nodeAt(top: Agreed | Seen, path: string): Agreed | Found | undefined {
  let node: Agreed | Found | undefined = top;
  for (const name of path ? path.split('/') : [])
    if (typeof node === 'object') node = node.children?.get(name);
  return node;
}

export function setFound(top: Seen, path: string, found: Found | undefined): void {
  const folder = nodeAt(top, parentOf(path));
  if (typeof folder !== 'object') return;
  if (found) folder.children?.set(lastName(path), found);
  else folder.children?.delete(lastName(path));
}

/** Sets or removes what is agreed at a path. */
export function setAgreed(top: Agreed, path: string, agreed: Agreed | undefined): void {
  let folder: Agreed | undefined = top;
  top.fingerprint = undefined;
  for (const name of path.split('/').slice(0, -1)) {
    folder = folder.children?.get(name);
    if (!folder) return;
    folder.fingerprint = undefined;
  }
  if (agreed) folder.children?.set(lastName(path), agreed);
  else folder.children?.delete(lastName(path));
}

/** Notes that both sides have the same at a path. What is agreed below a folder stays. */
export function agreeOn(top: Agreed, path: string, { local, volume }: Record<Side, Version>): void {
  const children = isFolder(local) ? (nodeAt(top, path)?.children ?? new Map()) : undefined;
  setAgreed(
    top,
    path,
    children ? { local: versionOf(local), volume: versionOf(volume), children } : { local, volume },
  );
}

/** Makes a local file count as changed, so that it is stored again and gives way to nothing. A folder counts as new. */
export function markUnstored(top: Agreed, path: string): void {
  const agreed = nodeAt(top, path);
  setAgreed(top, path, isFile(agreed?.local) ? { ...agreed, local: { ...agreed.local, id: '' } } : undefined);
}

/** One side as it was when it was agreed on. */
export function asAgreed(agreed: Agreed, side: Side): Seen {
  if (!agreed.children) return agreed[side];
  const children = new Map<string, Found>();
  for (const [name, child] of agreed.children) children.set(name, asAgreed(child, side));
  return { ...agreed[side], children };
}

/** Calls `visit` for all that is agreed below a folder, each folder before its contents. */
export function eachAgreed(
  folder: Agreed,
  visit: (agreed: Agreed, name: string, parent: string) => void,
  path = '',
): void {
  for (const [name, child] of folder.children ?? []) {
    visit(child, name, path);
    if (child.children) eachAgreed(child, visit, childPath(path, name));
  }
}

/** The files that one side has added, changed or removed since they were agreed on, and such empty folders. */
export function changesOn(
  side: Side,
  agreed: Agreed | undefined,
  seen: Seen | undefined,
  path = '',
  changes: string[] = [],
): string[] {
  const visit = (name: string, before: Agreed | undefined, now: Found | undefined) => {
    if (typeof now === 'string' || (!now?.children && sameVersion(now, before?.[side]))) return;
    const below = childPath(path, name);
    const hasContents = now?.children?.size || before?.children?.size;
    if (isFile(now) || isFile(before?.[side])) changes.push(below);
    else if (!hasContents && !(now && before)) changes.push(`${below}/`);
    changesOn(side, before, now, below, changes);
  };
  for (const [name, now] of seen?.children ?? []) visit(name, agreed?.children?.get(name), now);
  for (const [name, before] of agreed?.children ?? [])
    if (!seen?.children?.has(name)) visit(name, before, undefined);
  return changes;
}

/** Forgets whatever the volume no longer shows as it was agreed, so that no local file gives way to it. */
export function keepOnlyWhatStands(agreed: Agreed, volume: Seen): void {
  for (const [name, child] of agreed.children ?? []) {
    const now = volume.children?.get(name);
    if (typeof now === 'object' && now.children && child.children) keepOnlyWhatStands(child, now);
    else if (typeof now !== 'object' || !sameVersion(now, child.volume)) agreed.children?.delete(name);
  }
}
