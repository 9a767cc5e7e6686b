import { joinPath, refusal } from '@ffs/core';
import type { LocalFiles } from './local-files.ts';
import { nameOf } from './stored-tree.ts';

const keyOf = (name: string) => name.toUpperCase().toLowerCase().normalize('NFD');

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

/** The names for one local folder that differ only in case or Unicode form, which some disks take for one name. */
export class SimilarNames {
  /** For each key, the names that were let through. */
  readonly #accepted = new Map<string, string[]>();
  #listed: Set<string> | undefined;

  constructor(
    private readonly disk: LocalFiles,
    private readonly folder: string,
  ) {}

  /** Returns whether it may stand for another name. It must then wait until that is written, and be checked. */
  add(name: string): boolean {
    const key = keyOf(name);
    if (this.#accepted.has(key)) return true;
    this.#accepted.set(key, [name]);
    return SHORT_NAME.test(name);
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
