import { equalBytes } from '../bytes.ts';
import { compareDots, sameDot, type Witness } from '../dot.ts';
import type { StoredSettings } from './state.ts';

interface Side {
  settings: StoredSettings;
  seen: Witness;
}

function higherCounts<T extends { [Unit in keyof T]: number }>(a: T, b: T): T {
  const higher = { ...a };
  for (const unit in a) if (b[unit] > a[unit]) higher[unit] = b[unit];
  return higher;
}

/** `a`, with whatever retention or redundancy of `b` keeps more. */
export function safer(a: StoredSettings, b: StoredSettings): StoredSettings {
  const gain = b.redundancy.parity - a.redundancy.parity || a.redundancy.data - b.redundancy.data;
  return {
    ...a,
    redundancy: gain > 0 ? b.redundancy : a.redundancy,
    retention: higherCounts(a.retention, b.retention),
    furtherRetention: a.furtherRetention
      ? higherCounts(a.furtherRetention, b.furtherRetention ?? a.furtherRetention)
      : b.furtherRetention,
  };
}

/**
 * The later change wins, but it lowers no protection that it did not know of, and a rekey that either has begun
 * must still find its copy.
 */
export async function mergeSettings(a: Side, b: Side): Promise<StoredSettings> {
  const [{ settings: winner, seen }, { settings: earlier }] =
    compareDots(a.settings.dot, b.settings.dot) >= 0 ? [a, b] : [b, a];
  // Under one dot, either side may come of an earlier merge.
  const isInformed = !sameDot(winner.dot, earlier.dot) && (await seen.has(earlier.dot));
  const later = {
    ...(isInformed ? winner : safer(winner, earlier)),
    // A writer of format 1 knows nothing of these rules, and does not mean to end them.
    ...(!winner.furtherRetention && { furtherRetention: earlier.furtherRetention }),
  };
  const attemptsOf = ({ rekeyNonce, rekeyAttempts = [] }: StoredSettings) =>
    rekeyNonce ? rekeyAttempts.length : -1;
  const isUndone =
    earlier.rekeyNonce && later.undoneNonce && equalBytes(earlier.rekeyNonce, later.undoneNonce);
  if (isUndone || attemptsOf(earlier) <= attemptsOf(later)) return later;
  return { ...later, rekeyNonce: earlier.rekeyNonce, rekeyAttempts: earlier.rekeyAttempts };
}
