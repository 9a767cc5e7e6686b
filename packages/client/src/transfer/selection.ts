import { type DirectoryEntry, type Files, hasCode, joinPath } from '@ffs/core';
import { type Excludes, includesBelow, type Matcher, patternsBelow } from './exclude.ts';

export interface SelectionOptions {
  /** Lines as in `.gitignore`. With any, only what they match is taken, and the folders that lead to it. */
  include?: string[];
  exclude?: string[];
}

/** The part of a stored folder that patterns select. */
export class Selection {
  readonly #includes: Matcher | undefined;
  readonly #excludes: Excludes;
  readonly #wanted: Set<string>;
  readonly #start: number;

  constructor(
    private readonly files: Files,
    private readonly top: string,
    { include = [], exclude = [] }: SelectionOptions,
  ) {
    this.#wanted = new Set(include.filter((line) => !line.startsWith('!')));
    this.#includes = include.length > 0 ? includesBelow(top, include) : undefined;
    this.#excludes = patternsBelow(top, exclude);
    this.#start = joinPath(top, '').length;
  }

  #relative(path: string, isFolder: boolean): string {
    return path.slice(this.#start) + (isFolder ? '/' : '');
  }

  excludes(path: string, isFolder: boolean): boolean {
    return this.#excludes(this.#relative(path, isFolder));
  }

  /** See {@link Excludes.overruling}. */
  overrulingFolders(): string[] {
    return this.#excludes.overruling().map((folder) => joinPath(this.top, folder));
  }

  /** Whether the patterns ask for this path, whether or not it exists. */
  covers(path: string, isFolder: boolean): boolean {
    return !this.excludes(path, isFolder) && (this.#includes?.(this.#relative(path, isFolder)) ?? true);
  }

  async takes(folder: string, { name, kind }: DirectoryEntry): Promise<boolean> {
    const [path, isFolder] = [joinPath(folder, name), kind === 'directory'];
    if (this.covers(path, isFolder)) return true;
    return isFolder && !this.excludes(path, true) && this.takesAnyOf(path);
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

  /** The patterns of `include` that select nothing, where another does. */
  async idleIncludes(): Promise<string[]> {
    if (this.#wanted.size < 2) return [];
    const idle = new Map([...this.#wanted].map((line) => [line, patternsBelow(this.top, [line])]));
    const search = async (folder: string): Promise<void> => {
      for await (const { name, kind } of this.files.list(folder)) {
        if (idle.size === 0) return;
        const [path, isFolder] = [joinPath(folder, name), kind === 'directory'];
        if (this.covers(path, isFolder))
          for (const [line, matches] of idle) if (matches(this.#relative(path, isFolder))) idle.delete(line);
        if (isFolder && !this.excludes(path, true)) await search(path);
      }
    };
    try {
      await search(this.top);
    } catch (error) {
      // As in `takesAnyOf`, the copy reports it.
      if (hasCode(error, 'damaged')) return [];
      throw error;
    }
    return [...idle.keys()];
  }
}
