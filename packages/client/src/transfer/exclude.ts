import ignore from 'ignore';

/** Takes a path relative to the source, with a final slash for a folder. */
export type Excludes = (relativePath: string) => boolean;

/** The matcher remembers every path that it has seen, so it is replaced now and then. */
const PATHS_PER_MATCHER = 10_000;
const MATCHING = { ignorecase: false, allowRelativePaths: true };

/** Lines are those of `.gitignore`, relative to the source. One may also start with any of the source's own paths. */
export function excludesOf(lines: string[], sourcePaths: string[], home: string): Excludes {
  if (lines.length === 0) return () => false;
  const prefixes = sourcePaths.map((path) => path.normalize());
  const rules = ignore(MATCHING).add(lines.map((line) => anchor(line.normalize(), prefixes, home)));
  let matcher = rules;
  let asked = 0;
  return (relativePath) => {
    if (asked++ % PATHS_PER_MATCHER === 0) matcher = ignore(MATCHING).add(rules);
    return matcher.ignores(relativePath.normalize());
  };
}

function anchor(line: string, sourcePaths: string[], home: string): string {
  const negation = line.startsWith('!') ? '!' : '';
  const pattern = line.slice(negation.length).replace(/^~(?=\/)/, () => home);
  const source = sourcePaths.find((path) => pattern.startsWith(`${path}/`));
  return negation + (source ? pattern.slice(source.length) : pattern.replace(/^\.\//, '/'));
}
