import { zxcvbn, zxcvbnOptions } from '@zxcvbn-ts/core';
import { adjacencyGraphs, dictionary } from '@zxcvbn-ts/language-common';

/** Six of 7,776 words are 77 bits. */
const PASSPHRASE_WORDS = 6;
/** The estimator takes quadratic time, and this much says enough. */
const JUDGED_CHARACTERS = 64;
const MIN_GUESSES = 1e10;

zxcvbnOptions.setOptions({ graphs: adjacencyGraphs, dictionary });

export function isGuessable(password: string): boolean {
  return zxcvbn(password.slice(0, JUDGED_CHARACTERS), ['ffs', 'flickr']).guesses < MIN_GUESSES;
}

export function generatePassphrase(): string {
  const words = dictionary.diceware;
  const picks = crypto.getRandomValues(new Uint32Array(PASSPHRASE_WORDS));
  return Array.from(picks, (pick) => words[pick % words.length]).join(' ');
}
