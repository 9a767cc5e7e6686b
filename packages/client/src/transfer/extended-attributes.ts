import type { Files, Stat } from '@ffs/core';

export type ExtendedAttributes = ReadonlyMap<string, Uint8Array>;
/** An error stands for one that is listed, and cannot be read. */
export type LocalExtendedAttributes = ReadonlyMap<string, Uint8Array | Error>;
/** Undefined removes the attribute. */
export type ExtendedChanges = [name: string, value: Uint8Array | undefined][];

const NONE: ExtendedAttributes = new Map();
/** Labels that a system puts on every file by itself. */
const GIVEN_BY_SYSTEM =
  /^(security\.(?!capability$)|system\.(?!posix_acl_)|btrfs\.|com\.apple\.(provenance|quarantine)$)/;

export async function storedExtendedAttributes(files: Files, path: string, stored: Stat | undefined) {
  return stored?.hasExtendedAttributes ? files.extendedAttributes(path) : NONE;
}

/** What to set after new contents have replaced `stored`. What their source cannot tell stays as it is stored. */
export async function changesAfterWrite(
  files: Files,
  path: string,
  stored: Stat | undefined,
  wanted?: LocalExtendedAttributes,
): Promise<ExtendedChanges> {
  const old = await storedExtendedAttributes(files, path, stored?.kind === 'file' ? stored : undefined);
  const kept = [...old].filter(([name]) => !wanted || wanted.get(name) instanceof Error);
  return [...changesBetween(NONE, wanted ?? NONE), ...kept];
}

/** What turns `found` into `wanted`. Removals come first, to make room. One that is wanted but unreadable stays. */
export function changesBetween(
  found: LocalExtendedAttributes,
  wanted: LocalExtendedAttributes,
): ExtendedChanges {
  const changes: ExtendedChanges = [];
  for (const name of found.keys()) if (!wanted.has(name)) changes.push([name, undefined]);
  for (const [name, value] of wanted) {
    if (value instanceof Error) continue;
    const old = found.get(name);
    if (old instanceof Error || old?.length !== value.length || old.some((byte, i) => byte !== value[i]))
      changes.push([name, value]);
  }
  return changes;
}

/** The others can grant rights, so they are never taken from a share. */
export function isHarmless(name: string): boolean {
  return name.startsWith('user.');
}

/** The same for a local file, which keeps the labels that its system gave it. */
export function localChanges(found: LocalExtendedAttributes, wanted: ExtendedAttributes, trusted = false) {
  return changesBetween(found, wanted).filter(([name, value]) =>
    trusted ? value !== undefined || !GIVEN_BY_SYSTEM.test(name) : isHarmless(name),
  );
}
