const SNIFFED_CHARACTERS = 4096;

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's codes start with the escape character
const TERMINAL_CODES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[()][0-9A-B])/g;

export const hasColourCodes = (text: string): boolean => text.includes('\x1b[');

/** Drops the codes that colour a terminal's text, move its cursor or set its title. */
export function withoutTerminalCodes(text: string, { keepColours = false } = {}): string {
  return text.replace(TERMINAL_CODES, (code) => (keepColours && code.endsWith('m') ? code : ''));
}

/** The start of a file as text, or undefined if it is not text. A character cut off at the end is dropped. */
export function decodeText(bytes: Uint8Array): string | undefined {
  const marked = { 65534: 'utf-16le', 65279: 'utf-16be' }[(bytes[0] << 8) | bytes[1]];
  const decode = (encoding: string) =>
    new TextDecoder(encoding, { fatal: true }).decode(bytes, { stream: true });
  let text: string;
  try {
    text = decode(marked ?? 'utf-8');
  } catch {
    text = decode('windows-1252');
  }
  const start = withoutTerminalCodes(text.slice(0, SNIFFED_CHARACTERS));
  const controls = start.replace(/\P{Cc}|\s/gu, '');
  return controls.includes('\0') || controls.length > start.length / 20 ? undefined : text;
}
