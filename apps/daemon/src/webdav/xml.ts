import { Readable } from 'node:stream';
import type { Request } from 'express';
import { BadRequestError, type Method, PROPPATCH } from './library.ts';

/** As the parser gives it: `$ns` is its namespace, and each array the children with one tag. */
type Element = { $ns: { uri: string } } & Record<string, unknown>;

/** Nephele takes children with one tag for one name, though each may declare a namespace of its own. */
function partByNamespace(element: Element): void {
  for (const [tag, children] of Object.entries(element)) {
    if (!Array.isArray(children)) continue;
    const groups = new Map<string, Element[]>();
    for (const child of children as Element[]) {
      partByNamespace(child);
      if (!groups.get(child.$ns.uri)?.push(child)) groups.set(child.$ns.uri, [child]);
    }
    for (const [index, group] of [...groups.values()].entries())
      element[index ? `${tag} ${index}` : tag] = group;
  }
}

/** As the parser that keeps order gives it: `_` is its text, and `$$` its children. */
type OrderedElement = { '#name': string; _?: string; $$?: OrderedElement[] };

/** Nephele joins an element's texts, and groups its children by tag. */
function wouldBeReordered({ _: text, $$: children = [] }: OrderedElement, depth = 0): boolean {
  const runs = children.map((child) => child['#name']).filter((tag, index, tags) => tag !== tags[index - 1]);
  // Above a property are `propertyupdate`, `set` and `prop`.
  if (depth >= 3 && runs.length > (text ? 0 : new Set(runs).size)) return true;
  return children.some((child) => wouldBeReordered(child, depth + 1));
}

/** With no prefix, one of two such children would be left out of a reply. Nephele writes a name as `URI%%LOCAL`. */
function prefixesFor(tree: object, prefixes: Record<string, string>): Record<string, string> {
  for (const [name, child] of Object.entries(tree)) {
    const uri = name.slice(0, Math.max(0, name.lastIndexOf('%%')));
    if (uri && !Object.values(prefixes).includes(uri)) prefixes[`ffs${Object.keys(prefixes).length}`] = uri;
    if (child && typeof child === 'object') prefixesFor(child, prefixes);
  }
  return prefixes;
}

/** Has `method` take the body that was read as text, within a limit, and answer in XML that every client reads. */
export function withXmlOf(request: Request, method: Method): Method {
  const body: string = request.body ?? '';
  const { xmlParser, parseXml, renderXml } = method;
  async function parseStringPromise(xml: string): Promise<Record<string, Element>> {
    try {
      const document: Record<string, Element> = await xmlParser.parseStringPromise(xml);
      const [root = {}] = Object.values(document ?? {});
      if (!Object.values(root).some(Array.isArray)) throw new Error('it asks for nothing.');
      if (method instanceof PROPPATCH) {
        const [ordered] = Object.values(await method.xmlParserPreserveOrder.parseStringPromise(xml));
        if (wouldBeReordered(ordered as OrderedElement))
          throw new Error(
            "the order of a value's text and elements cannot be kept. Send it as escaped text.",
          );
      }
      partByNamespace(root as Element);
      return document;
    } catch (error) {
      throw new BadRequestError(`The body cannot be used: ${(error as Error).message}`);
    }
  }
  // Windows stumbles over white space between elements.
  method.xmlBuilder.options.renderOpts = { pretty: false };
  return Object.assign(method, {
    xmlParser: { parseStringPromise },
    getBodyStream: async () => (request.method === 'PUT' ? request : Readable.from([Buffer.from(body)])),
    getBodyXML: async () => body.trim() || null,
    async parseXml(xml: string) {
      const parsed = await parseXml.call(method, xml);
      // A value or an owner that cannot be written again would break every listing of its folder.
      await renderXml.call(method, parsed.output).catch(() => {
        throw new BadRequestError('The body holds a character that XML does not allow.');
      });
      const { lockinfo } = parsed.output;
      // A lock need not name its owner, but Nephele insists.
      if (lockinfo && Object.keys(lockinfo.owner?.[0] ?? {}).length === 0)
        lockinfo.owner = [{ _: 'unknown' }];
      return parsed;
    },
    // A lock's time must be whole seconds.
    renderXml: async (tree: object, prefixes = {}) =>
      (await renderXml.call(method, tree, prefixesFor(tree, prefixes))).replace(
        /(<timeout>Second-\d+)\.\d+/g,
        '$1',
      ),
  });
}
