export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/')) || '/';
}

/** `notes.tar.gz` gives `notes.tar` and `.gz`. A leading dot starts no extension. */
export function splitExtension(name: string): [stem: string, extension: string] {
  const dot = name.lastIndexOf('.');
  return dot > 0 ? [name.slice(0, dot), name.slice(dot)] : [name, ''];
}

/** A name that is not UTF-8 holds each stray byte as a lone surrogate. This makes text of it, as in `caf%E9`. */
export function withBytesSpelled(name: string): string {
  return name.replace(
    /\p{Surrogate}/gu,
    (stray) => `%${stray.charCodeAt(0).toString(16).slice(2).toUpperCase()}`,
  );
}

/** The path that a link in the file at `from` names, or undefined if it leads out of the volume or nowhere. */
export function resolveReference(from: string, reference: string): string | undefined {
  try {
    const base = `https://volume.invalid${from.split('/').map(encodeURIComponent).join('/')}`;
    const { origin, pathname } = new URL(reference, base);
    const inside = origin === new URL(base).origin && !/^(#|$)/.test(reference);
    return inside ? decodeURIComponent(pathname).replace(/(.)\/$/, '$1') : undefined;
  } catch {
    return undefined;
  }
}

export const isWithin = (path: string, folder: string) => path === folder || path.startsWith(`${folder}/`);
