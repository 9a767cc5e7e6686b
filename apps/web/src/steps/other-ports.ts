// A browser keeps each port's storage apart, but not its cookies. So a cookie says at which port changes wait.

const PREFIX = 'ffs-waiting-';
const YEAR_SECONDS = 365 * 24 * 60 * 60;

const tagOf = (volumeId: string) => `${PREFIX}${volumeId.slice(0, 12)}-`;

export const OWN_PORT = location.port || '80';

/** `volumeIds` has the volume's former ids after its own. */
export function markPort(volumeIds: string[], port: string, isWaiting: boolean): void {
  for (const [index, id] of volumeIds.entries()) {
    const seconds = isWaiting && index === 0 ? YEAR_SECONDS : 0;
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is newer than the browsers that the app runs in
    document.cookie = `${tagOf(id)}${port}=1; path=/; max-age=${seconds}; samesite=strict`;
  }
}

/** The other ports of this host at which the browser keeps changes to the volume. */
export function otherWaitingPorts(volumeIds: string[]): string[] {
  const marks = new RegExp(`(?:${volumeIds.map(tagOf).join('|')})(\\d{1,5})=`, 'g');
  const ports = new Set([...document.cookie.matchAll(marks)].map(([, port]) => port));
  return [...ports].filter((port) => port !== OWN_PORT);
}
