import type { PastState, Retention } from '../api/volume.ts';
import { clockIdOf } from '../commits/clock-id.ts';
import { undisputedNow } from '../commits/dating.ts';
import { retentionOf } from '../commits/state.ts';
import { mergesEarlierDay } from '../commits/versions.ts';
import type { JobEngine } from '../engine/engine.ts';
import { pastStates } from '../history/past-states.ts';
import { expiries, type Lifetime, lifetimes } from '../history/retention.ts';

/** The versions to drop. */
export function thin<T extends Lifetime>(versions: T[], retention: Retention, now: number): T[] {
  const expiry = expiries(versions, retention);
  return versions.filter((version) => (expiry.get(version) ?? Infinity) <= now);
}

/** Drops the versions that retention no longer keeps, as part of the job's next commit. `only` names all that may go. */
export async function thinVersions(engine: JobEngine, only?: string[]): Promise<PastState[]> {
  const clockId = await clockIdOf(engine.environment, { create: false });
  const clockTime = engine.catalog.now();
  // A gap in dispute only delays expiry. Versions made after it are not in the future, and do end earlier ones.
  const now = undisputedNow(engine.state, clockTime, clockId);
  const versions = lifetimes(await pastStates(engine), clockTime, engine.state.dating?.dispute);
  const allowed = only && new Set(only);
  const doomed = thin(versions, retentionOf(engine.state.settings), now).filter(
    ({ state }) => allowed?.has(state.name) ?? true,
  );
  // A merge is in no version. Its files may be only in those that go, and a stale writer may remove them.
  const isMergeAtRisk = doomed.length > 0 || (versions.length > 0 && mergesEarlierDay(engine));
  if (isMergeAtRisk && !doomed.includes(versions[0])) await engine.keepStoredState();
  await engine.prepare(async ({ roots }) => {
    for (const { key } of doomed) roots.set(key, []);
  });
  return doomed.map(({ state }) => state);
}
