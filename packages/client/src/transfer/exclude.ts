import { joinPath } from '@ffs/core';
import ignore from 'ignore';
import type { LocalFiles } from './local-files.ts';

/** Takes a path relative to the source, with a final slash for a folder. */
export type Matcher = (relativePath: string) => boolean;

export interface Excludes extends Matcher {
  /** The excluded folders in which a line with `!` names a path. As in git, it cannot take that back. */
  overruling(): string[];
}

/** The matcher remembers every path that it has seen, so it is replaced now and then. */
const PATHS_PER_MATCHER = 10_000;
const MATCHING = { ignorecase: false, allowRelativePaths: true };

interface SourcePaths {
  absolute: string;
  real: string;
}

/** `$DIR/name` has two slashes where `$DIR` ends with one, and as a pattern would then match nothing. */
const tidied = (pattern: string) => pattern.replace(/\/(?:\.?\/|\.$)+/g, '/');

/** Lines are those of `.gitignore`, relative to the source. One may also start with any local path that leads there. */
export async function excludesOf(lines: string[], disk: LocalFiles, source: SourcePaths): Promise<Excludes> {
  return matcherOf(await anchoredAt(source, lines, disk));
}

/** The lines, with each local path that leads into the folder turned into a pattern that starts with `./`. */
export async function anchoredAt(source: SourcePaths, lines: string[], disk: LocalFiles): Promise<string[]> {
  const anchored: string[] = [];
  for (const line of lines) {
    const negation = line.startsWith('!') ? '!' : '';
    const pattern = tidied(line.slice(negation.length).replace(/^~(?=\/)/, () => disk.home()));
    for (const form of await relativeForms(pattern, disk, source)) anchored.push(negation + form);
  }
  return anchored;
}

/** Resolves a path of which the end may not exist yet. */
export async function resolveAhead(disk: LocalFiles, path: string): Promise<SourcePaths> {
  return disk.resolve(path).catch(async (error) => {
    const [, above, name] = /^(.*\/)?([^/]+)\/*$/s.exec(tidied(path)) ?? [];
    if (!name || name === '.' || name === '..') throw error;
    const { absolute, real } = await resolveAhead(disk, above ?? '.');
    return { absolute: joinPath(absolute, name), real: joinPath(real, name) };
  });
}

/** Whether the line has `..` for a name. No path below a folder has, so as a pattern it matches nothing. */
export function goesUp(line: string): boolean {
  return !line.startsWith('#') && /(?:^!?|\/)\.\.(?:\/|$)/.test(line);
}

/** The lines that go up, and are no local path into the source either. */
export async function upwardLines(source: SourcePaths, lines: string[], disk: LocalFiles): Promise<string[]> {
  const upward: string[] = [];
  for (const line of lines.filter(goesUp))
    if ((await anchoredAt(source, [line], disk)).every(goesUp)) upward.push(line);
  return upward;
}

/** Whether the line starts with the path `top`. One that starts with `./` never does. */
export function startsAt(top: string, line: string): boolean {
  return `${tidied(line.replace(/^!/, ''))}/`.startsWith(`${top}/`);
}

/** Patterns for a folder of a volume. A line may start with that folder's own path. */
export function patternsBelow(top: string, lines: string[]): Excludes {
  return matcherOf(
    lines.flatMap((line) => {
      const negation = line.startsWith('!') ? '!' : '';
      const pattern = tidied(line.slice(negation.length));
      const forms = startsAt(top, line)
        ? [pattern, pattern.slice(top.length).replace(/^\/?$/, '/*')]
        : [pattern];
      return forms.map((form) => negation + form);
    }),
  );
}

/** The last line that matches a path or a folder above it decides, so `!` also works within a matched folder. */
export function includesBelow(top: string, lines: string[]): Matcher {
  const runs: { isWanted: boolean; patterns: string[] }[] = [];
  for (const line of lines) {
    const isWanted = !line.startsWith('!');
    if (runs.at(-1)?.isWanted !== isWanted) runs.push({ isWanted, patterns: [] });
    runs.at(-1)?.patterns.push(isWanted ? line : line.slice(1).replace(/^[!#]/, '\\$&'));
  }
  const rules = runs.map(({ isWanted, patterns }) => ({ isWanted, matches: patternsBelow(top, patterns) }));
  return (relativePath) => rules.findLast(({ matches }) => matches(relativePath))?.isWanted ?? false;
}

function matcherOf(given: string[]): Excludes {
  const lines = given.map((line) => line.replace(/^(!?)\.\//, '$1/')).flatMap(withPlainForms);
  const matches = compile(lines);
  const overruling = () => {
    const folders = new Set<string>();
    for (const line of lines) {
      // The folders that it names before any wildcard.
      const names = /^!\/?([^*?[\\]+)\/./.exec(line)?.[1].split('/') ?? [];
      const excluded = names
        .map((_, i) => names.slice(0, i + 1).join('/'))
        .find((path) => matches(`${path}/`));
      if (excluded) folders.add(excluded);
    }
    return [...folders];
  };
  return Object.assign(matches, { overruling });
}

function compile(lines: string[]): Matcher {
  if (lines.length === 0) return () => false;
  const rules = ignore(MATCHING).add(lines.map((line) => line.normalize()));
  let matcher = rules;
  let asked = 0;
  return (relativePath) => {
    if (asked++ % PATHS_PER_MATCHER === 0) matcher = ignore(MATCHING).add(rules);
    return matcher.ignores(relativePath.normalize());
  };
}

/** What a pattern means below the source. */
async function relativeForms(pattern: string, disk: LocalFiles, source: SourcePaths): Promise<string[]> {
  if (!pattern.startsWith('/')) return [pattern];
  const composed = pattern.normalize();
  const lastUp = pattern.lastIndexOf('/../');
  for (const path of lastUp < 0 ? [source.absolute.normalize(), source.real.normalize()] : [])
    if (composed.startsWith(`${path}/`)) return [`.${composed.slice(path.length)}`];
  // It may reach the source through `..`, or through a symbolic link, as the shell's $PWD does.
  for (
    let end = pattern.indexOf('/', Math.max(1, lastUp + 1));
    end > 0;
    end = pattern.indexOf('/', end + 1)
  ) {
    const folder = await resolveAhead(disk, pattern.slice(0, end)).catch(() => undefined);
    if (!folder) break;
    if (!`${folder.real}/`.startsWith(`${source.real}/`)) continue;
    const below = escaped(folder.real.slice(source.real.length));
    return [pattern, `.${below}${pattern.slice(end)}`];
  }
  return [pattern];
}

/** A path from the top must match the file that it names, even `photo [1].jpg`, `a\b` or one that ends in a space. */
function withPlainForms(line: string): string[] {
  if (!/^!?\//.test(line)) return [line];
  return [...new Set([line, line.replace(/(?<!\\)\[/g, '\\['), escaped(line)])];
}

function escaped(path: string): string {
  return path.replace(/[\\*?[]| (?= *$)/g, '\\$&');
}
