import type { StoredSettings } from '../commits/state.ts';
import type { Engine } from './engine.ts';

export function storeSettings(engine: Engine, change: (stored: StoredSettings) => StoredSettings) {
  return engine.change('settings', async (draft) =>
    draft.amend({ settings: { ...change(draft.state.settings), dot: draft.dot } }),
  );
}
