import { buffer } from 'node:stream/consumers';
import { FfsError, nameFromBytes } from '@ffs/core';
import { onWindows } from '@ffs/core/disk';
import { REWRITTEN_BY_SHELL } from '../frame/command.ts';
import { systemReason } from '../frame/exit.ts';
import { quote } from '../frame/quote.ts';
import { decodeText, readTextFile } from '../frame/text-file.ts';
import { inputOf } from './input.ts';

const MAX_FILE_BYTES = 4 * 1024 * 1024;

/** The patterns of `--exclude` and the files of `--exclude-from`, as the lines of one `.gitignore`. */
export async function readPatterns(patterns: string[] = [], files: string[] = []): Promise<string[]> {
  // Windows reads `"a b\"` as `a b"`, and cmd keeps single quotes. Such a pattern would spare nothing from --delete.
  const misquoted = onWindows && patterns.find((pattern) => /"|^'.*'$/.test(pattern));
  if (misquoted) {
    const message = `The shell has left a quote in the pattern ${quote(misquoted)}. Use double quotes, and end a folder with /. To match a quote, write ?.`;
    throw new FfsError('usage', message);
  }
  // MSYS2 takes the first slash for the top of the disk if no ASCII letter or digit comes before it.
  const rewritten = onWindows && patterns.find((pattern) => /[^!/\\][A-Z]:\//.test(pattern));
  if (rewritten)
    throw new FfsError('usage', `The pattern ${quote(rewritten)} has a drive in it. ${REWRITTEN_BY_SHELL}`);
  const lists: string[][] = [];
  for (const file of files) {
    const text = await readTextFile(file, 'list of patterns', MAX_FILE_BYTES);
    lists.push(text.split(/\r\n?|\n/).map((line) => line.replace(/^\s+|(?<!\\)\s+$/g, '')));
  }
  // On the command line a # starts no comment.
  const lines = [...lists.flat().filter(Boolean), ...patterns.map((pattern) => pattern.replace(/^#/, '\\#'))];
  // On Windows a backslash parts names, unless it escapes the start of a line.
  return onWindows ? lines.map((line) => line.replace(/(?!^\\[#!])\\/g, '/')) : lines;
}

/** The paths of `--files-from`: one a line, or each ended by NUL. They are taken as they are, spaces and all. */
export async function readPaths(file: string): Promise<string[]> {
  const refuse = (reason: string) =>
    new FfsError('usage', `Cannot use ${quote(file)} as the list of paths: ${reason}.`);
  const bytes = await buffer(inputOf(file)).catch((error) => Promise.reject(refuse(systemReason(error))));
  // Names need not be UTF-8.
  const text = decodeText(bytes) ?? nameFromBytes(bytes);
  if (!text.includes('\0')) return text.split(/\r\n?|\n/).filter((line) => line.trim() !== '');
  // Wide text would fall apart into letters, of which a dot stands for the whole source.
  if (/\0\n(\0|$)/.test(text)) throw refuse('it is not UTF-8 text. Save it as UTF-8');
  return text.split('\0').filter((path) => path !== '');
}
