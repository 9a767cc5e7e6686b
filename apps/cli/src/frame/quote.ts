/** Controls, line separators, lone surrogates, and the marks that reorder text. */
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\p{Surrogate}\p{Bidi_Control}]/gu;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function escapeCharacter(character: string): string {
  return SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** A name or path as it is if that is unambiguous on a terminal, otherwise as a JSON string. */
export function quote(text: string): string {
  if (text.search(UNSAFE) < 0 && !/^$|^["\s]|\s$/.test(text)) return text;
  return `"${text.replace(/["\\]/g, '\\$&').replace(UNSAFE, escapeCharacter)}"`;
}

/** Undoes `quote`, so that a path can be typed as it was shown. Other text stays as it is. */
export function unquote(text: string): string {
  try {
    return text.startsWith('"') ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** A whole message, with everything escaped that could command a terminal. Line feeds stay. */
export function printable(message: string): string {
  return message.replace(UNSAFE, (character) =>
    character === '\n' ? character : escapeCharacter(character),
  );
}
