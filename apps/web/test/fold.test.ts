import { expect, test } from 'vitest';
import { fold } from '../src/fold.ts';

test.each([
  ['οδυσσεας', 'ΟΔΥΣΣΕΑΣ'],
  ['οδυσ', 'Οδυσσέας'],
  ['lodz', 'Łódź'],
  ['strasse', 'Straße'],
  ['straße', 'STRAẞE'],
  ['istanbul', 'İSTANBUL'],
  ['isparta', 'ısparta'],
  ['oresund', 'Øresund'],
  ['oeuvre', 'Œuvre'],
  ['dakovo', 'Đakovo'],
  ['file', 'ﬁle'],
  ["l'ete", 'L’été'],
  ['ёлка', 'ЕЛКА'],
])('%s is found in %s', (typed, name) => {
  expect(fold(name)).toContain(fold(typed));
});

test('different letters stay different', () => {
  expect(new Set(['lodz', 'lods', 'λοδζ', '東京', '京都'].map(fold)).size).toBe(5);
});
