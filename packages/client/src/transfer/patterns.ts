import { FfsError, type Files, joinPath } from '@ffs/core';
import ignore from 'ignore';
import { isFullPath, isWindowsPath, resolveAhead } from './full-paths.ts';
import type { LocalFiles } from './local-files.ts';

/** Takes a path relative to the folder that is copied, with a final slash for a folder. */
export type Matcher = (relativePath: string) => boolean;

/** What a given line means in the folder that is copied. Nothing later looks at how it was spelled. */
export interface Pattern {
  line: string;
  isNegated: boolean;
  /** As in `.gitignore`, without the `!`. */
  globs: string[];
  /** Why it can match nothing. */
  flaw?: string;
  /** It is taken as a full path, but its start also names something in the folder. */
  isAmbiguous: boolean;
  /** It is taken to start at the folder, but its first name is only at the top of the disk. */
  seemsOutside: boolean;
}

/** The folder that is copied. Only a get has `stored`, and a tar has no `local`. */
export interface Folder {
  local?: { disk: LocalFiles; absolute: string; real: string };
  stored?: { files: Files; path: string };
}

/** The matcher remembers every path that it has seen, so it is replaced now and then. */
const PATHS_PER_MATCHER = 500;

/**
 * A line is one of `.gitignore`, in which `[` and `\` also match themselves. If it starts with a full path that leads
 * to the folder, it starts at the folder. `selects` is for lines that name what is wanted, not what is spared.
 */
export async function resolvePatterns(lines: string[], folder: Folder, selects = false): Promise<Pattern[]> {
  const patterns: Pattern[] = [];
  for (const line of lines) if (!line.startsWith('#')) patterns.push(await resolve(line, folder, selects));
  return patterns;
}

async function resolve(line: string, folder: Folder, selects: boolean): Promise<Pattern> {
  const isNegated = line.startsWith('!');
  const reading = await readingOf(line, folder);
  const globs = await globsOf(reading, folder, selects !== isNegated);
  const flaw = await flawOf(reading, folder);
  const [way] = reading.ways;
  const isAmbiguous = !flaw && way !== undefined && (await holds(folder, way.start));
  const seemsOutside = !way && (await startsAtDisk(reading.text, folder));
  return { line, isNegated, globs, flaw, isAmbiguous, seemsOutside };
}

/** Where a line points. */
interface Reading {
  /** The line without its `!`, with `~` spelled out and its slashes tidied. */
  text: string;
  /** How it reaches the folder, if it is a full path. */
  ways: Way[];
  /** What is left of it within the folder. */
  path: string;
  /** The same with a first slash, unless it matches at any depth. */
  rooted?: string;
  /** Where `rooted` leads, if a symbolic link makes that another path. */
  linked?: string;
}

async function readingOf(line: string, folder: Folder): Promise<Reading> {
  const { local, stored } = folder;
  const typed = line.replace(/^!/, '').replace(/^~(?=\/)/, () => local?.disk.home() ?? '~');
  const text =
    local && isWindowsPath(typed, local.absolute)
      ? local.disk.spell(typed).replace(/(?<!^)\/(?:\.?\/|\.$)+/g, '/')
      : typed.replace(/\/(?:\.?\/|\.$)+/g, '/');
  const ways = isFullPath(text, local?.absolute) ? await waysOf(text, folder) : [];
  if (stored) await refuseAmbiguous(line, ways, folder, stored.path);
  let path = ways[0]?.rest ?? text.replace(/^\.(\/|$)/, '/');
  if (stored && path === '/') path = '/*';
  const rooted = /\/./.test(path) ? path.replace(/^\/?/, '/') : undefined;
  const real = rooted && local && (await throughLinks(rooted, local.disk, local.real));
  return { text, ways, path, rooted, linked: real === rooted ? undefined : real };
}

async function globsOf(reading: Reading, { stored }: Folder, isWanted: boolean): Promise<string[]> {
  const { text, ways, path, rooted, linked } = reading;
  const paths = [path];
  // What a get is to leave alone may be named through a link within the target.
  if (stored && linked && !isWanted) paths.push(linked);
  // A link outside the source must not take from a line what it means in `.gitignore`.
  if (!stored && ways[0]?.isIndirect) paths.push(text);
  const plain = paths.map((path) => path.replace(/[\\[]/g, '\\$&').replace(/\s$/, '[$&]'));
  // Whoever asks for `/a [1]`, which is there, does not want `/a 1` replaced.
  const isLiteral = isWanted && rooted && (await holds({ stored }, rooted));
  const globs = new Set(isLiteral ? plain : [...paths, ...plain]);
  return [...globs].map((glob) => glob.replace(/^[!#]/, '\\$&'));
}

async function flawOf({ text, ways, path, linked }: Reading, folder: Folder): Promise<string | undefined> {
  if (/^\/?\s*$/.test(path)) return 'names no file';
  if (goesUp(path)) return 'has .. in it';
  if (linked && !folder.stored) return 'leads through a link';
  if (ways.length > 0) return undefined;
  // Git Bash makes such a path of `/build`.
  if (isWindowsPath(text, folder.local?.absolute)) return 'is outside the folder';
  if (await startsAbove(text, folder)) return 'starts above the folder';
}

/** A path, cut where it has reached the folder. `rest` leads on from the folder's top. */
interface Way {
  start: string;
  rest: string;
  /** Only the disk can tell that it leads there. */
  isIndirect?: boolean;
}

const goesUp = (path: string) => path.split('/').includes('..');
const topsOf = ({ stored, local }: Folder) =>
  [stored?.path, local?.absolute, local?.real].flatMap((top) => top ?? []);
/** As many names of `path` as `top` has. */
const leadOf = (path: string, top: string) => path.split('/', top.split('/').length).join('/');

async function waysOf(path: string, folder: Folder): Promise<Way[]> {
  const spelled = topsOf(folder).flatMap((top) => {
    const start = leadOf(path, top);
    const rest = path.slice(start.length) || (folder.stored ? '/' : '');
    return top !== '/' && rest && !goesUp(rest) && start.normalize() === top.normalize()
      ? { start, rest }
      : [];
  });
  const indirect = await localWay(path, folder);
  return indirect ? [...spelled, indirect] : spelled;
}

/** The first cut at which a local path has led into the folder. */
async function localWay(path: string, { local }: Folder): Promise<Way | undefined> {
  for (const { index } of path.matchAll(/(?<!^|^\/|^\/\/[^/]*)\//g)) {
    const [start, rest] = [path.slice(0, index), path.slice(index)];
    if (!local || goesUp(rest)) continue;
    const { real } = await resolveAhead(local.disk, start).catch(() => ({ real: '' }));
    // The top of a drive or a share ends with a slash.
    const [reached, top] = [real, local.real].map((one) => one.replace(/(?<=.)\/$/, ''));
    if (`${reached}/`.startsWith(`${top}/`))
      return { start, rest: reached.slice(top.length) + rest, isIndirect: true };
  }
}

/** A path from the folder's top, with the links before its last name resolved. Undefined if they lead out. */
async function throughLinks(rooted: string, disk: LocalFiles, top: string): Promise<string | undefined> {
  const cut = rooted.lastIndexOf('/');
  const above = await resolveAhead(disk, joinPath(top, rooted.slice(1, cut + 1))).catch(() => undefined);
  const [start, path] = [joinPath(top, ''), above && joinPath(above.real, rooted.slice(cut + 1))];
  return path?.startsWith(start) ? path.slice(start.length - 1) : undefined;
}

/** In `/app`, the pattern `/app` may mean all of it or only `/app/app`, and a wrong guess would delete or leave out files. */
async function refuseAmbiguous(line: string, ways: Way[], folder: Folder, top: string): Promise<void> {
  for (const { start, rest } of ways) {
    const isOther = rest !== ways[0].rest;
    if (!isOther && !(await holds(folder, start))) continue;
    const other = isOther ? start : joinPath(top, start.slice(1));
    const message = `The pattern ${JSON.stringify(line)} may start at ${ways[0].start} or at ${other}. Start it with ./, which stands for ${top}.`;
    throw new FfsError('usage', message, { path: top });
  }
}

/** As `out/a` does when it is typed next to `out`, and `/home/m?/a` for `/home/me`, unless there is such a name within. */
async function startsAbove(text: string, folder: Folder): Promise<boolean> {
  const [first] = text.replace(/^\.?\//, '').split('/');
  const isTop = (top: string) =>
    top.split('/')[1] === first && matcherOf([leadOf(text, top)])(`${top.slice(1)}/`);
  const isWay = (way?: Way) => way && way.start !== '.' && way.rest !== '/' && way.start + way.rest === text;
  const leadsThere = text.startsWith('/') ? topsOf(folder).some(isTop) : isWay(await localWay(text, folder));
  // A list that was written for restic may start a line with `$HOME`, and PowerShell leaves `%HOME%` as it is.
  return (leadsThere || /^(\$\{?[\w:]+\}?|%\w+%)\/./.test(text)) && !(await holds(folder, first));
}

async function startsAtDisk(text: string, folder: Folder): Promise<boolean> {
  const [first] = /^\/[^/]+(?=\/.)/.exec(text) ?? [];
  if (!first || !folder.stored || (await holds(folder, first))) return false;
  return !!(await folder.local?.disk.stat(first).catch(() => undefined));
}

async function holds({ local, stored }: Folder, path: string): Promise<boolean> {
  const name = path.replace(/^\/|\/$/g, '');
  const stats = [
    stored?.files.stat(joinPath(stored.path, name)),
    local?.disk.stat(joinPath(local.real, name)),
  ];
  return (await Promise.all(stats.map((stat) => stat?.catch(() => undefined)))).some(Boolean);
}

export function matcherOf(globs: string[], ignorecase = false): Matcher {
  if (globs.length === 0) return () => false;
  const options = { ignorecase, allowRelativePaths: true };
  const rules = ignore(options).add(globs.map((glob) => glob.normalize()));
  let matcher = rules;
  let asked = 0;
  return (relativePath) => {
    if (asked++ % PATHS_PER_MATCHER === 0) matcher = ignore(options).add(rules);
    return matcher.ignores(relativePath.normalize());
  };
}

export interface Excludes extends Matcher {
  /** The lines that can match nothing. */
  flawed: string[];
  ambiguous: string[];
  /** The excluded folders in which a line with `!` names a path. As in git, it cannot take that back. */
  overruling: string[];
}

export function excludesOf(patterns: Pattern[], ignoresCase = false): Excludes {
  const lines = patterns.flatMap(({ globs, isNegated }) =>
    globs.map((glob) => (isNegated ? `!${glob}` : glob)),
  );
  const matches = matcherOf(lines, ignoresCase);
  const overruling = lines.flatMap((line) => {
    // The folders that it names before any wildcard.
    const names = /^!\/?([^*?[\\]+)\/./.exec(line)?.[1].split('/') ?? [];
    return names.map((_, i) => names.slice(0, i + 1).join('/')).find((path) => matches(`${path}/`)) ?? [];
  });
  const flawed = patterns.filter(({ flaw }) => flaw).map(({ line }) => line);
  const ambiguous = patterns.filter(({ isAmbiguous }) => isAmbiguous).map(({ line }) => line);
  return Object.assign(matches, { flawed, ambiguous, overruling: [...new Set(overruling)] });
}
