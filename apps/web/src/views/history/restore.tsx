import type { Workspace } from '../../shell/workspace.ts';
import { lazily } from '../../ui/lazily.tsx';
import type { Restoration } from './RestoreDialog.tsx';

const RestoreDialog = lazily(() => import('./RestoreDialog.tsx'));

/** Makes each path what it was at `moment`, after saying what that changes. */
export function restore(workspace: Workspace, moment: string, entries: Restoration['entries']): void {
  workspace.show((close) => <RestoreDialog moment={moment} entries={entries} onClose={close} />);
}
