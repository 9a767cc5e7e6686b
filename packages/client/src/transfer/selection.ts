import { type DirectoryEntry, FfsError, type Files, hasCode, joinPath, refusal, type Stat } from '@ffs/core';
import { excludesOf, type Folder, matcherOf, type Pattern, resolvePatterns } from './patterns.ts';
import { keyOf } from './similar-names.ts';
import type { Tally } from './tally.ts';

export interface SelectionOptions {
  /** Lines as in `.gitignore`. With any, only what they match is taken, and the folders that lead to it. */
  include?: string[];
  exclude?: string[];
  /** Also remove what the stored folder lacks. With `overwrite`, a file may replace a folder. */
  delete?: boolean;
}

/** Throws where the options can only be a mistake. */
export async function select(
  files: Files,
  path: string,
  stored: Stat,
  tally: Tally,
  { include = [], exclude = [], delete: deletes = false }: SelectionOptions,
  local?: Folder['local'],
): Promise<Selection> {
  const isFiltered = include.length + exclude.length > 0;
  if (stored.kind !== 'directory' && (isFiltered || deletes))
    throw new FfsError('usage', `${path} is not a folder, so nothing in it can be chosen or deleted.`, {
      path,
    });
  const folder = { local, stored: { files, path } };
  const [wanted, spared] = [
    await resolvePatterns(include, folder, true),
    await resolvePatterns(exclude, folder),
  ];
  for (const pattern of [...wanted.filter(({ line }) => line), ...spared]) {
    const { line, seemsOutside } = pattern;
    const flaw = pattern.flaw ?? (deletes && seemsOutside && 'is outside the folder');
    const message = `The pattern ${JSON.stringify(line)} can match nothing, since it ${flaw}. Start it with ./, which stands for ${path}.`;
    if (flaw) throw new FfsError('usage', message, { path });
  }
  const selection = new Selection(files, path, wanted, spared, deletes);
  if (local?.disk.flawOfName) selection.ignoreCaseAt(path);
  for (const name of selection.excluded.overruling)
    if (await files.stat(joinPath(path, name)).catch(() => undefined))
      tally.notice('not-taken-back', joinPath(path, name));
  if ((deletes || include.length > 0) && !(await selection.takesAnyOf(path)))
    throw selection.failure(isFiltered ? 'the patterns select nothing in it' : 'it is empty');
  return selection;
}

/** The part of a stored folder that patterns select. */
export class Selection {
  readonly excluded;
  readonly #excludedInAnyCase;
  readonly #caseless = new Set<string>();
  readonly #includes;
  /** The includes that have selected nothing so far. */
  #idle;
  /** Whether each folder that was searched leads to anything. */
  readonly #searched = new Map<string, boolean>();
  readonly #start: number;

  constructor(
    private readonly files: Files,
    private readonly top: string,
    include: Pattern[],
    exclude: Pattern[],
    private readonly deletes: boolean,
  ) {
    this.excluded = excludesOf(exclude);
    this.#excludedInAnyCase = excludesOf(exclude, true);
    this.#includes = include.map((pattern) => ({
      ...pattern,
      matches: matcherOf(pattern.globs),
      sparesInAnyCase: matcherOf(pattern.isNegated ? pattern.globs : [], true),
    }));
    this.#idle = this.#includes.filter(({ isNegated }) => !isNegated);
    this.#start = joinPath(top, '').length;
  }

  #relative(path: string, isFolder: boolean): string {
    return path.slice(this.#start) + (isFolder ? '/' : '');
  }

  /** The disk takes other spellings for this path, so at it and below it what spares one spares them all. */
  ignoreCaseAt(path: string): void {
    this.#caseless.add(keyOf(joinPath(path, '')));
  }

  #isCaseless(path: string): boolean {
    const key = keyOf(`${path}/`);
    return [...key.matchAll(/\//g)].some(({ index }) => this.#caseless.has(key.slice(0, index + 1)));
  }

  excludes(path: string, isFolder: boolean): boolean {
    const relative = this.#relative(path, isFolder);
    if (this.excluded(relative)) return true;
    return this.#caseless.size > 0 && this.#excludedInAnyCase(relative) && this.#isCaseless(path);
  }

  /** Whether the patterns ask for this path. The last include that matches it or a folder above it decides. */
  covers(path: string, isFolder: boolean): boolean {
    const relative = this.#relative(path, isFolder);
    if (this.excludes(path, isFolder)) return false;
    if (this.#includes.length === 0) return true;
    const last = this.#includes.findLast(
      ({ matches, sparesInAnyCase }) =>
        matches(relative) || (sparesInAnyCase(relative) && this.#isCaseless(path)),
    );
    return last?.isNegated === false;
  }

  async takes(folder: string, { name, kind }: DirectoryEntry): Promise<boolean> {
    const [path, isFolder] = [joinPath(folder, name), kind === 'directory'];
    if (this.covers(path, isFolder)) {
      this.#idle = this.#idle.filter(({ matches }) => !matches(this.#relative(path, isFolder)));
      return true;
    }
    if (!isFolder || this.excludes(path, true)) return false;
    if (!this.#searched.has(path)) this.#searched.set(path, await this.takesAnyOf(path));
    return this.#searched.get(path) === true;
  }

  async takesAnyOf(folder: string): Promise<boolean> {
    try {
      for await (const entry of this.files.list(folder)) if (await this.takes(folder, entry)) return true;
      return false;
    } catch (error) {
      // It may hold what is wanted, so the copy must get there and report the damage.
      if (hasCode(error, 'damaged')) return true;
      throw error;
    }
  }

  /** Once the copy has seen everything, fails each include that selected nothing. False if there is one. */
  confirm(tally: Tally): boolean {
    for (const { line } of tally.hasMetDamage ? [] : this.#idle)
      tally.fail(this.top, this.failure(`the pattern ${JSON.stringify(line)} selects nothing in it`));
    return this.#idle.length === 0;
  }

  failure(reason: string): FfsError {
    return refusal('ENOENT', this.top, this.deletes ? `${reason}, so nothing is deleted` : reason);
  }
}
