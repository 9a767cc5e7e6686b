/** Control characters, and the overrides that can make `exe.pdf` out of `fdp.exe`. */
const DECEPTIVE = /[\p{Cc}\u202d\u202e]/gu;

export function visible(name: string): string {
  return name.replace(DECEPTIVE, '\ufffd');
}

/** A name or path from a volume. Its writing direction stays out of the text around it. */
export function Name({ children }: { children: string }) {
  return <bdi className="name">{visible(children)}</bdi>;
}
