import { useCallback, useState } from 'react';
import { describeError } from '../errors.ts';
import { StoreNotice } from '../steps/notices.tsx';
import { useHeldUp } from '../transfers/rows.tsx';
import { Button } from '../ui/Button.tsx';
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
  const isHeldUp = useHeldUp();
  const pollError = usePolling(workspace);
  const behind = useVolume(useCallback(() => api.behind(), [api])).value;
  const [warning, setWarning] = useState(session.warning.get);
  return (
    <div className="banners">
      <StoreNotice />
      {behind && <Note tone="warning">{BEHIND[behind]}</Note>}
      {warning && !behind && (
        <Note tone="warning" action={<Button onClick={() => setWarning(undefined)}>Dismiss</Button>}>
          {warning}
        </Note>
      )}
      {pollError !== undefined && !isHeldUp && (
        <Note tone="warning">
          <strong>This may be out of date.</strong> {describeError(pollError).message}
        </Note>
      )}
    </div>
  );
}
