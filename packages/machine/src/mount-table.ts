import { readFile } from 'node:fs/promises';
import { nameFromBytes } from '@ffs/core';

function unescaped(field: string): string {
  const bytes = field.replace(/\\([0-7]{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8)));
  return nameFromBytes(Buffer.from(bytes, 'latin1'));
}

/** All that is mounted, as Linux lists it. Other systems have no such list. */
export async function mountTable(): Promise<{ source: string; path: string; type: string }[]> {
  if (process.platform !== 'linux') return [];
  const lines = (await readFile('/proc/self/mounts', 'latin1')).trimEnd().split('\n');
  return lines.map((line) => {
    const [source, path, type] = line.split(' ').map(unescaped);
    return { source, path, type };
  });
}
