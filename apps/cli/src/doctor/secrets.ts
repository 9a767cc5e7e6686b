import { homedir } from 'node:os';

const SECRET_NAME =
  /key|secret|token|pass|account|user|sas_url|credential|cookie|grant|auth|header|connection|2fa/i;
/** Any other option of a remote may hold a secret, if only as a remote within it. */
const PLAIN_OPTION = /^(type|provider|vendor|region|endpoint|host|port|url)$/i;
/** Anything shorter would also match ordinary words. */
const SHORTEST_SECRET = 6;
const HIDDEN = '[hidden]';
/** What rclone quotes of a configuration that it cannot use: a broken line, or options that it took for a URL's path. */
const QUOTED_CONFIGURATION = /(could not parse line: ).*|(%2C[\w-]+%3D)[^\s"]+/g;
/**
 * The options of a remote that is written out in its address. The shell may have taken a value's quotes, so one
 * without them reaches to the next option or the last colon.
 */
const RCLONE_OPTION =
  /, *([\w-]+)=("(?:[^"]|"")*"|'(?:[^']|'')*'|[^,:]*(?:(?:(?!, *[\w-]+=)\S)*(?=:|, *[\w-]+=))?)/g;

/** Keeps credentials out of a report, whichever host or program has quoted them. */
export class Secrets {
  readonly #values = new Set<string>();

  addVariables(variables: Record<string, string | undefined>): void {
    for (const [name, value = ''] of Object.entries(variables)) {
      if (/^(FFS|AWS|RCLONE)_/.test(name) && SECRET_NAME.test(name)) this.#add(value);
      if (/^RCLONE_.*_(REMOTE|UPSTREAMS)$/.test(name)) this.#addOptions(value);
    }
  }

  addAddress(address: string): void {
    if (address.startsWith('rclone:')) this.#addOptions(address);
  }

  #addOptions(remote: string): void {
    for (const [, name, value] of remote.matchAll(RCLONE_OPTION)) {
      if (PLAIN_OPTION.test(name)) continue;
      this.#add(value.replace(/^["']|["']$/g, ''));
      // rclone takes an unquoted value apart, and may quote any piece.
      if (/^[^"'].*[,:]/.test(value)) for (const piece of value.split(/[,:"]/)) this.#add(piece);
    }
  }

  #add(value: string): void {
    if (value.length < SHORTEST_SECRET) return;
    this.#values.add(value).add(encodeURIComponent(value));
    // rclone keeps an OAuth token as JSON, and a host quotes only its parts.
    for (const [, part] of value.matchAll(/token"+:\s*"+([^"]+)"/g)) this.#add(part);
    this.#addOptions(value);
  }

  hide(text: string): string {
    const longestFirst = [...this.#values].sort((a, b) => b.length - a.length);
    return longestFirst
      .reduce((rest, value) => rest.replaceAll(value, HIDDEN), text)
      .replace(QUOTED_CONFIGURATION, `$1$2${HIDDEN}`)
      .replace(RCLONE_OPTION, (all, name) => (PLAIN_OPTION.test(name) ? all : `,${name}=${HIDDEN}`))
      .replace(/(:\/\/)(?:[^\s/]*|[^\s/:]*:(?!\d+\/)\S*)@/g, `$1${HIDDEN}@`)
      .replace(/([?&][\w-]*(?:sig|key|token|credential|auth|pass|secret)[\w-]*=)[^&\s"]+/gi, `$1${HIDDEN}`)
      .replace(/(https?:\/\/[^\s#]*#|#(?=\w+=))\S+/g, `$1${HIDDEN}`)
      .replaceAll(`${homedir()}/`, '~/');
  }
}
