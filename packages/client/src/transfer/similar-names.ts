import { type Files, joinPath, refusal, type Stat } from '@ffs/core';
import type { LocalFiles } from './local-files.ts';
import { nameOf } from './stored-tree.ts';

export const keyOf = (name: string) => name.toUpperCase().toLowerCase().normalize('NFD');

/** Windows gives each long name a second one, such as `PROGRA~1`, which no listing shows. */
const SHORT_NAME = /^[^.]{1,6}~\d{1,6}(\.[^.]{1,3})?$/;

/** Throws if `local` leads to a file by its short name. */
export async function refuseShortName(disk: LocalFiles, local: string): Promise<void> {
  const name = nameOf(local);
  const found = SHORT_NAME.test(name) && (await disk.stat(local));
  if (!found) return;
  const entries = await disk.list(local.slice(0, -name.length) || '.');
  if (!entries.some((entry) => keyOf(entry.name) === keyOf(name)))
    throw refusal(
      'EEXIST',
      local,
      'this disk takes it for the short name of another file. Fetch it elsewhere',
    );
}

/** Those of a stored folder's names that Windows may have been unable to fetch. */
export function unfitAmong(names: string[], flawOfName: (name: string) => string | undefined): Set<string> {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name.toUpperCase(), (counts.get(name.toUpperCase()) ?? 0) + 1);
  return new Set(
    names.filter((name) => flawOfName(name) || SHORT_NAME.test(name) || counts.get(name.toUpperCase()) !== 1),
  );
}

/** Windows makes no pipe, socket or device, and a link only in Developer Mode. */
export const isUnfitKind = ({ kind, special }: Stat) => kind === 'symlink' || !!special;

/** Whether a stored folder has such a name or kind, at any depth. */
export async function holdsUnfit(
  files: Files,
  folder: string,
  flawOfName: (name: string) => string | undefined,
): Promise<boolean> {
  const names: string[] = [];
  for await (const entry of files.list(folder)) {
    const { name, kind } = entry;
    if (isUnfitKind(entry)) return true;
    if (kind === 'directory' && (await holdsUnfit(files, joinPath(folder, name), flawOfName))) return true;
    names.push(name);
  }
  return unfitAmong(names, flawOfName).size > 0;
}

/** The names for one local folder that differ only in case or Unicode form, which some disks take for one name. */
export class SimilarNames {
  /** For each key, the names that were let through. */
  readonly #accepted = new Map<string, string[]>();
  #listed: Set<string> | undefined;
  /** For each key, a name that the folder had at the start. */
  readonly #present: Map<string, string>;
  readonly #spellings: Set<string>;

  constructor(
    private readonly disk: LocalFiles,
    private readonly folder: string,
    present: string[],
  ) {
    this.#present = new Map(present.map((name) => [keyOf(name), name]));
    this.#spellings = new Set(present);
  }

  /** The other spelling that the folder has of this name, if any. */
  presentTwinOf(name: string): string | undefined {
    const twin = this.#present.get(keyOf(name));
    return twin === name ? undefined : twin;
  }

  /** Whether the disk takes this name for that other spelling. */
  async leadsToTwin(name: string): Promise<boolean> {
    if (!this.presentTwinOf(name) || this.#spellings.has(name)) return false;
    return !!(await this.disk.stat(joinPath(this.folder, name)));
  }

  /**
   * Returns whether it may stand for another name. It must then wait until that is written, and be checked.
   * `owner` is a stored name that already has its place on the disk.
   */
  add(name: string, owner = name): boolean {
    const key = keyOf(name);
    if (this.#accepted.has(key)) return true;
    this.#accepted.set(key, [owner]);
    return owner !== name || SHORT_NAME.test(name);
  }

  /** Whether the disk takes this local name, which the volume lacks, for one that it has. */
  async standsForAnother(name: string, listed: Set<string>): Promise<boolean> {
    for (const other of this.#accepted.get(keyOf(name)) ?? [])
      if (!listed.has(other) && (await this.disk.stat(joinPath(this.folder, other)))) return true;
    return false;
  }

  /** Throws if `local` leads to the file of an earlier name: both exist, but the folder does not list both. */
  async requireDistinct(local: string): Promise<void> {
    const name = nameOf(local);
    const earlier = this.#accepted.get(keyOf(name)) ?? [];
    await refuseShortName(this.disk, local);
    if (await this.disk.stat(local)) {
      this.#listed ??= new Set((await this.disk.list(this.folder)).map((entry) => entry.name));
      for (const other of earlier) {
        if (other === name || (this.#listed.has(name) && this.#listed.has(other))) continue;
        if (!(await this.disk.stat(joinPath(this.folder, other)))) continue;
        const reason = `this disk does not tell the name from ${JSON.stringify(other)}. Fetch it elsewhere`;
        throw refusal('EEXIST', local, reason);
      }
    }
    earlier.push(name);
    this.#listed?.add(name);
  }
}
