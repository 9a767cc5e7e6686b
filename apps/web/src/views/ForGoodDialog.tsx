import type { Deleted, Leftover } from '@ffs/core';
import { describe } from '../files/edits.tsx';
import { formatBytes, formatCount, formatDate } from '../format.ts';
import { useWorkspace, type Workspace } from '../shell/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog, FormDialog } from '../ui/Dialog.tsx';
import { Name } from '../ui/Name.tsx';
import { useObservable } from '../ui/observable.ts';
import type { DeletedEntry } from '../worker/manage.ts';
import { Details } from './health/TaskStatus.tsx';
import { collect } from './health/tasks.ts';

const ADVICE: Record<Leftover['where'], string> = {
  present: 'One of your files goes, with its past, once you delete it and then delete it for good.',
  history: 'What is in the history is listed under Deleted, or is the past of another file.',
  link: 'Revoke a link under Shared.',
};

function whyItStays({ path, where, isSameFile }: Leftover): string {
  const what = isSameFile ? 'a copy or another version' : 'another file in that place';
  const places = { present: 'is among your files', history: 'is in the history', link: 'is in a link' };
  return `${path}: ${what} ${places[where]}`;
}

/** A dialog, since a passing message could be missed. */
function showLeftovers(workspace: Workspace, name: string, leftovers: Leftover[]): void {
  workspace.show((close) => (
    <Dialog title="Not all is gone" onClose={close}>
      <p>
        What you chose of <Name>{name}</Name> has been removed. These were not chosen, and stay:
      </p>
      <Details details={leftovers.map(whyItStays)} />
      <p>{[...new Set(leftovers.map(({ where }) => ADVICE[where]))].join(' ')}</p>
      <footer>
        <Button tone="primary" onClick={close}>
          Done
        </Button>
      </footer>
    </Dialog>
  ));
}

interface ChoiceProps {
  name: string;
  label: string;
  versions: Deleted['earlier'];
  isChosen?: boolean;
}

function VersionsChoice({ name, label, versions, isChosen }: ChoiceProps) {
  if (versions.length === 0) return null;
  const details = versions.map(
    ({ path, stat }) => `${path} · ${formatBytes(stat.size)} · ${formatDate(stat.mtime)}`,
  );
  return (
    <div className="choice-with-list">
      <label className="choice">
        <input type="checkbox" name={name} defaultChecked={isChosen} />
        <span>{label}</span>
      </label>
      <Details details={details} />
    </div>
  );
}

export function ForGoodDialog({ entries, onClose }: { entries: DeletedEntry[]; onClose(): void }) {
  const workspace = useWorkspace();
  const { steps, toast } = workspace;
  const { running } = useObservable(workspace.upkeep);
  const name = describe(entries);
  const earlier = entries.flatMap(({ row }) => row.earlier);
  const [own, replaced] = [true, false].map((is) => earlier.filter(({ isSameFile }) => isSameFile === is));

  async function submit(form: FormData, signal: AbortSignal) {
    const rows = entries.map(({ row }) => ({
      ...row,
      earlier: row.earlier.filter(({ isSameFile }) => form.has(isSameFile ? 'own' : 'replaced')),
    }));
    const onLeftovers = (leftovers: Leftover[]) => showLeftovers(workspace, name, leftovers);
    if (form.has('now'))
      return void collect(workspace, { onlyVersions: [], graceMs: 0, deleteForGood: rows }, { onLeftovers });
    const leftovers = await steps.deleteForGood(`Delete ${name} for good`, rows, signal);
    if (leftovers.length > 0) onLeftovers(leftovers);
    else toast.set({ text: `Deleted ${name} for good`, next: 'free-space' });
    // The wait before space is freed starts only when a collection finds it unused.
    collect(workspace, { onlyVersions: [] }, { isRoutine: true });
  }

  return (
    <FormDialog title="Delete for good?" verb="Delete for good" danger onSubmit={submit} onClose={onClose}>
      <p>
        <Name>{name}</Name> will be taken out of every version, snapshot and link. That cannot be undone. The
        space can be freed a week later. Changes that wait on another device may bring it back to this list.
      </p>
      <VersionsChoice
        name="own"
        label={`Also ${formatCount(own.length, 'earlier version')}`}
        versions={own}
        isChosen
      />
      <VersionsChoice
        name="replaced"
        label={`Also ${formatCount(replaced.length, 'file')} that it was saved or moved over`}
        versions={replaced}
      />
      <label className="choice">
        <input type="checkbox" name="now" disabled={running !== undefined} />
        <span>
          Free the space at once
          <small>
            This works in a full store too. Whatever another device, tab or mount has not yet stored can be
            lost.
          </small>
        </span>
      </label>
    </FormDialog>
  );
}
