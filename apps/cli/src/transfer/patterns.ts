import { readTextFile } from '../frame/text-file.ts';

const MAX_FILE_BYTES = 4 * 1024 * 1024;

/** The patterns of `--exclude` and the files of `--exclude-from`, as the lines of one `.gitignore`. */
export async function readPatterns(patterns: string[] = [], files: string[] = []): Promise<string[]> {
  const lists: string[][] = [];
  for (const file of files) {
    const text = await readTextFile(file, 'list of patterns', MAX_FILE_BYTES);
    lists.push(text.split(/\r\n?|\n/).map((line) => line.replace(/^\s+|(?<!\\)\s+$/g, '')));
  }
  // On the command line a # starts no comment.
  return [...lists.flat(), ...patterns.map((pattern) => pattern.replace(/^#/, '\\#'))];
}
