import { posix } from 'node:path';
import { statOrFail } from '@ffs/client';
import { FfsError, type Files, type ShareOptions } from '@ffs/core';
import { volumePath } from '../frame/command.ts';
import { quote } from '../frame/quote.ts';

/** Bytes `first` to `last` of a file, both included. */
export interface Redaction {
  file: string;
  first: number;
  last: number;
}

/** Parses one `--redact FILE:FROM-TO`. The file's name may hold colons. */
export function redactions(text: string, earlier: Redaction[] = []): Redaction[] {
  const [, file, from, to] = /^(.+):(\d{1,15})-(\d{0,15})$/s.exec(text) ?? [];
  const [first, last] = [Number(from), to ? Number(to) : Number.POSITIVE_INFINITY];
  if (first <= last) return [...earlier, { file, first, last }];
  throw new FfsError(
    'usage',
    `${quote(text)} is not FILE:FROM-TO. Bytes count from 0, as in notes.txt:100-199, or notes.txt:100- for the rest.`,
  );
}

/** What the share of `shared` must not show, by whole paths. A relative path starts in the shared folder. */
export async function withheldFrom(
  files: Files,
  shared: string,
  given: { exclude?: string[]; redact?: Redaction[] },
): Promise<Required<Pick<ShareOptions, 'exclude' | 'redact'>>> {
  const top = (await statOrFail(files, shared)).kind === 'directory' ? shared : posix.dirname(shared);
  const whole = (path: string) => volumePath(path.startsWith('/') ? path : posix.join(top, path));
  const exclude = (given.exclude ?? []).map(whole);
  for (const path of exclude) await statOrFail(files, path);
  const redact = [];
  for (const { file, first, last } of given.redact ?? []) {
    const path = whole(file);
    const { size } = await statOrFail(files, path);
    if (first >= size) {
      throw new FfsError('usage', `${path}: has ${size} bytes, so none is withheld from ${first} on.`, {
        path,
      });
    }
    redact.push({ path, start: first, end: Math.min(last + 1, size) });
  }
  return { exclude, redact };
}
