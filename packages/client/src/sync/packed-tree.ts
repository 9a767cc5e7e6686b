import type { FileKind } from '@ffs/core';
import { type Agreed, eachAgreed, SIDES, type Version } from './trees.ts';

/** An agreed tree as one run of numbers and one of texts. Nested arrays take several times the time and memory. */
export interface PackedTree {
  numbers: Float64Array;
  /** Joined by NUL, which no name holds. */
  texts: string;
}

const KINDS: FileKind[] = ['file', 'directory', 'symlink'];
/** Five for each side, and the count of its children. */
const NUMBERS_PER_NODE = 11;

export function packTree(top: Agreed): PackedTree {
  let nodes = 1;
  eachAgreed(top, () => nodes++);
  const numbers = new Float64Array(nodes * NUMBERS_PER_NODE);
  const texts: string[] = [];
  let at = 0;
  const add = (agreed: Agreed, name: string) => {
    texts.push(name);
    for (const side of SIDES) {
      const { kind, id, size, mtime, ctime, mode } = agreed[side];
      texts.push(id);
      numbers[at++] = KINDS.indexOf(kind);
      numbers[at++] = size;
      numbers[at++] = mtime;
      numbers[at++] = ctime;
      numbers[at++] = mode;
    }
    numbers[at++] = agreed.children?.size ?? 0;
    if (agreed.children) texts.push(agreed.fingerprint ?? '');
  };
  add(top, '');
  eachAgreed(top, add);
  return { numbers, texts: texts.join('\0') };
}

export function unpackTree({ numbers, texts: joined }: PackedTree): Agreed {
  const texts = joined.split('\0');
  let [at, textAt] = [0, 1];
  const number = () => numbers[at++];
  const text = () => texts[textAt++];
  const version = (): Version => ({
    kind: KINDS[number()],
    id: text(),
    size: number(),
    mtime: number(),
    ctime: number(),
    mode: number(),
  });
  const node = (): Agreed => {
    const local = version();
    const volume = version();
    const count = number();
    if (local.kind !== 'directory') return { local, volume };
    const folder = { local, volume, children: new Map(), fingerprint: text() || undefined };
    while (folder.children.size < count) folder.children.set(text(), node());
    return folder;
  };
  return node();
}
