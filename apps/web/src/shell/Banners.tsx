import { useCallback, useState } from 'react';
import { describeError } from '../errors.ts';
import { Button } from '../ui/Button.tsx';
import { useObservable } from '../ui/observable.ts';
import { Note } from '../ui/states.tsx';
import { usePolling } from './background.ts';
import { useVolume, useWorkspace } from './workspace.ts';

const BEHIND = {
  damaged:
    'The newest change to this volume is damaged, so an earlier state is shown. Check it under Health.',
  incomplete: 'The newest change to this volume has not fully arrived yet, so an earlier state is shown.',
};

/** What the visitor should know whichever view is open. */
export function Banners() {
  const workspace = useWorkspace();
  const { api, session } = workspace;
  const saving = useObservable(workspace.saving);
  const waiting = useObservable(session.waiting);
  const pollError = usePolling(workspace);
  const behind = useVolume(useCallback(() => api.behind(), [api])).value;
  const [warning, setWarning] = useState(session.warning.get);
  const retry = (
    <Button busy={saving.pending > 0} onClick={() => workspace.save('Changed in the browser')}>
      Try again
    </Button>
  );
  return (
    <div className="banners">
      {saving.error !== undefined && (
        <Note tone="error" action={retry}>
          <strong>Your changes are not stored yet; keep this tab open.</strong>{' '}
          {describeError(saving.error).message}
        </Note>
      )}
      {waiting && <Note tone="warning">{waiting}</Note>}
      {behind && <Note tone="warning">{BEHIND[behind]}</Note>}
      {warning && !behind && (
        <Note tone="warning" action={<Button onClick={() => setWarning(undefined)}>Dismiss</Button>}>
          {warning}
        </Note>
      )}
      {pollError !== undefined && saving.error === undefined && !waiting && (
        <Note tone="warning">
          <strong>This may be out of date.</strong> {describeError(pollError).message}
        </Note>
      )}
    </div>
  );
}
