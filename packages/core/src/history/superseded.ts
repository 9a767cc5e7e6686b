import type { Superseded } from '../api/volume.ts';
import type { Engine } from '../engine/engine.ts';
import { FfsError, hasCode } from '../errors.ts';
import type { Tree } from '../tree/working-tree.ts';
import { differences } from './differences.ts';
import { pastStates } from './past-states.ts';

export async function* findSuperseded(
  engine: Engine,
  names: string[],
  onDamage?: (error: FfsError) => void,
): AsyncGenerator<Superseded> {
  let later: Tree = await engine.snapshot();
  for (const { tree, state } of await pastStates(engine)) {
    try {
      for await (const { path, change, before } of differences(engine.trees, tree, later, names))
        if (before && change !== 'attributes') yield { path, stat: before, state };
    } catch (cause) {
      if (!hasCode(cause, 'damaged') || !onDamage) throw cause;
      const message = `${state.name} could not be searched to its end: ${cause.message}`;
      onDamage(new FfsError('damaged', message, { cause, next: 'check' }));
    }
    later = tree;
  }
}
