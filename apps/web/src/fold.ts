/** Letters that Unicode does not take apart, as people type them on a keyboard that lacks them. */
const PLAIN: Record<string, string> = {
  Æ: 'AE',
  Œ: 'OE',
  Þ: 'TH',
  Ð: 'D',
  Đ: 'D',
  Ħ: 'H',
  Ł: 'L',
  Ŋ: 'N',
  Ø: 'O',
  Ŧ: 'T',
  Ə: 'E',
  '’': "'",
};

/** Text without case and accents, to compare by. Upper case is what makes ß and ss, or ς and σ, the same. */
export function fold(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\p{Mn}\p{Cf}]/gu, '')
    .toLowerCase()
    .toUpperCase()
    .replace(/[^ -~]/g, (letter) => PLAIN[letter] ?? letter);
}
