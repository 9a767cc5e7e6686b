import { homedir } from 'node:os';
import { resolve } from 'node:path';
import ignore from 'ignore';
import { readTextFile } from '../frame/text-file.ts';

/** Takes a path relative to the source, with a final slash for a folder. */
export type Excludes = (relativePath: string) => boolean;

const MAX_FILE_BYTES = 4 * 1024 * 1024;
/** The matcher remembers every path that it has seen, so it is replaced now and then. */
const PATHS_PER_MATCHER = 10_000;
const MATCHING = { ignorecase: false, allowRelativePaths: true };

/** Patterns are those of `.gitignore`, relative to `source`. One may also spell out the source's own path. */
export async function loadExcludes(source: string, patterns: string[], files: string[]): Promise<Excludes> {
  const lines: string[] = [];
  for (const file of files) {
    const text = await readTextFile(file, 'list of patterns', MAX_FILE_BYTES);
    lines.push(...text.split(/\r\n?|\n/).map((line) => line.replace(/^\s+|(?<!\\)\s+$/g, '')));
  }
  // On the command line a # starts no comment.
  lines.push(...patterns.map((pattern) => pattern.replace(/^#/, '\\#')));
  if (lines.length === 0) return () => false;

  const rules = ignore(MATCHING).add(
    lines.map((line) => anchor(line.normalize(), resolve(source).normalize())),
  );
  let matcher = rules;
  let asked = 0;
  return (relativePath) => {
    if (asked++ % PATHS_PER_MATCHER === 0) matcher = ignore(MATCHING).add(rules);
    return matcher.ignores(relativePath.normalize());
  };
}

function anchor(line: string, source: string): string {
  const negation = line.startsWith('!') ? '!' : '';
  const pattern = line.slice(negation.length).replace(/^~(?=\/)/, homedir);
  if (pattern.startsWith(`${source}/`)) return negation + pattern.slice(source.length);
  return negation + pattern.replace(/^\.\//, '/');
}
