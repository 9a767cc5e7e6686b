import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { labelOfPath } from '../../src/index.ts';
import { MemoryStore } from './memory-store.ts';

/** Puts the images of a frozen sample into memory, where a test may change them. */
export async function thaw(folder: string, store = new MemoryStore()): Promise<MemoryStore> {
  store.listsIndex = true;
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
    const label = name.endsWith('.png') && labelOfPath(name);
    if (label) await store.put(label, readFileSync(join(folder, name)));
  }
  return store;
}
