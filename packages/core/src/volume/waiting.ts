import type { Standing } from '../api/volume.ts';
import type { Engine } from '../engine/engine.ts';
import { differences } from '../history/differences.ts';

const MOST_PATHS = 1000;

/** The paths at which the present differs from the stored commits that it builds on. */
export async function waitingIn(engine: Engine): Promise<Pick<Standing, 'waiting' | 'waitingCount'>> {
  const state = await engine.snapshot();
  const waiting: string[] = [];
  let waitingCount = 0;
  for await (const { path } of differences(engine.trees, engine.view.state ?? state, state, [], 'exact'))
    if (++waitingCount <= MOST_PATHS) waiting.push(path);
  return { waiting, waitingCount };
}
