// The word lists are larger than the whole core, so front ends import this module only when a password is chosen.
import { zxcvbn, zxcvbnOptions } from '@zxcvbn-ts/core';
import * as common from '@zxcvbn-ts/language-common';
import * as english from '@zxcvbn-ts/language-en';

/** Six of 7,776 words are 77 bits. */
const PASSPHRASE_WORDS = 6;
/** The estimator takes quadratic time, and this much says enough. */
const JUDGED_CHARACTERS = 64;
const MIN_GUESSES = 1e10;

let isPrepared = false;

export function isGuessable(password: string): boolean {
  if (!isPrepared) {
    const dictionary = { ...common.dictionary, ...english.dictionary };
    zxcvbnOptions.setOptions({ graphs: common.adjacencyGraphs, dictionary });
    isPrepared = true;
  }
  return zxcvbn(password.slice(0, JUDGED_CHARACTERS), ['ffs', 'flickr']).guesses < MIN_GUESSES;
}

export function generatePassphrase(): string {
  const words = common.dictionary.diceware;
  const picks = crypto.getRandomValues(new Uint32Array(PASSPHRASE_WORDS));
  return Array.from(picks, (pick) => words[pick % words.length]).join(' ');
}
