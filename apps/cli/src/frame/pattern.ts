import { FfsError } from '@ffs/core';
import { quote } from './quote.ts';

/** A character after a backslash, two stars and a slash, a run of stars, a set in brackets, or any other character. */
const TOKEN = /\\(.)|\*\*\/|\*+|\[([!^]?)(\]?[^\]]*)\]|./gsu;

const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

function translate(token: string, escaped?: string, negation?: string, set?: string): string {
  if (set) return `(?!/)[${negation && '^'}${literal(set)}]`;
  if (token === '**/') return '(?:.*/)?';
  if (token[0] === '*') return token.length > 1 ? '.*' : '[^/]*';
  return token === '?' ? '[^/]' : literal(escaped ?? token);
}

/**
 * A test of whole paths. The pattern must match their last names, or all if it starts with a slash. It also matches
 * itself, since names such as `a [1].txt` are common.
 */
export function pathMatcher(pattern: string, { ignoreCase = false } = {}): (path: string) => boolean {
  const trimmed = pattern.normalize().replace(/\/+$/, '');
  if (trimmed === '')
    throw new FfsError('usage', "The pattern is empty. Give a name, or '*' for everything.");
  try {
    const source = `${trimmed[0] === '/' ? '^' : '/'}(?:${trimmed.replace(TOKEN, translate)}|${literal(trimmed)})$`;
    const expression = new RegExp(source, ignoreCase ? 'isu' : 'su');
    return (path) => expression.test(path.normalize());
  } catch (cause) {
    throw new FfsError('usage', `${quote(pattern)} has a range that runs backwards. Write it like [a-z].`, {
      cause,
    });
  }
}
