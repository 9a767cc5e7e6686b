/** One of Flickr's numbered errors. They travel with HTTP 200. */
export class Refusal extends Error {
  readonly code: number;

  constructor(code: number, message = COMMON_MESSAGES[code] ?? 'Something went wrong') {
    super(message);
    this.code = code;
  }
}

const UNAVAILABLE = 'Sorry, the Flickr API service is not currently available.';

const COMMON_MESSAGES: Record<number, string> = {
  0: UNAVAILABLE,
  3: 'General upload failure',
  98: 'Invalid auth token',
  99: 'Insufficient permissions',
  100: 'Invalid API Key (Key has invalid format)',
  105: 'Service currently unavailable',
  106: 'Write operation failed',
  201: UNAVAILABLE,
};

export function escapeXml(value: unknown): string {
  return String(value).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function xmlReply(stat: 'ok' | 'fail', content: string): string {
  return `<?xml version="1.0" encoding="utf-8" ?>\n<rsp stat="${stat}">\n${content}\n</rsp>\n`;
}

export function xmlRefusal({ code, message }: Refusal, more = ''): string {
  return xmlReply('fail', `\t<err code="${code}" msg="${escapeXml(message)}" />${more}`);
}

/** Flickr's mapping between its two formats: leaves are attributes, and `_content` is the text. */
export function xmlElements(fields: object): string {
  return Object.entries(fields)
    .filter(([, value]) => typeof value === 'object' && value !== null)
    .flatMap(([name, value]) => [value].flat().map((each) => xmlElement(name, each)))
    .join('');
}

function xmlElement(name: string, { _content = '', ...fields }: Record<string, unknown>): string {
  const attributes = Object.entries(fields)
    .filter(([, value]) => value !== undefined && typeof value !== 'object')
    .map(([key, value]) => ` ${key}="${escapeXml(value)}"`);
  return `<${name}${attributes.join('')}>${escapeXml(_content)}${xmlElements(fields)}</${name}>`;
}

export function jsonp(
  callback: string,
  body: object,
  parameters: URLSearchParams,
): [type: string, text: string] {
  const json = JSON.stringify(body);
  return parameters.get('nojsoncallback') === '1'
    ? ['application/json', json]
    : ['text/javascript', `${callback}(${json})`];
}
