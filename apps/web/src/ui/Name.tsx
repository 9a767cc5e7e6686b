import { withBytesSpelled } from '../paths.ts';

/** Control characters, and the overrides that can make `exe.pdf` out of `fdp.exe`. */
const DECEPTIVE = /[\p{Cc}\u202d\u202e]/gu;

export function visible(name: string): string {
  return withBytesSpelled(name).replace(DECEPTIVE, '\ufffd');
}

const SHORT_CHARACTERS = 20;
/** The last dozen characters, from one that is no accent and no part of an emoji. */
const END = /[\p{L}\p{N}\p{P} ].{7,11}$/su;

/** A name or path from a volume. Its writing direction stays out of the text around it. */
export function Name({ children }: { children: string }) {
  return <bdi className="name">{visible(children)}</bdi>;
}

/** A name on one line. Where it does not fit, its middle goes, since names often differ only at the end. */
export function FittedName({ children }: { children: string }) {
  const name = visible(children);
  const cut = name.length > SHORT_CHARACTERS ? name.search(END) : -1;
  if (cut <= 0) return <Name>{children}</Name>;
  return (
    <bdi className="name fitted">
      <span>{name.slice(0, cut)}</span>
      <span>{name.slice(cut)}</span>
    </bdi>
  );
}
