import { sumOf } from '../collections.ts';
import { fileBytesOf } from '../images/envelope.ts';
import type { StateReader } from './engine.ts';

/** Some listings give no sizes, and the map then stands in. */
export async function storedBytesOf(engine: StateReader): Promise<number> {
  const own = engine.catalog.own(engine.environment.keyring);
  const isUnsized = own.some(({ image }) => image.size === undefined);
  const entries = isUnsized ? await engine.reader.pages.expand(engine.state.map) : [];
  const sizes = new Map(entries.flatMap(({ ids, size }) => ids.map((id) => [id, size])));
  return sumOf(own, ({ id, image }) => image.size ?? fileBytesOf(sizes.get(id) ?? 0));
}
