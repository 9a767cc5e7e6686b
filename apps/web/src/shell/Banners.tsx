import { X } from 'lucide-react';
import { useCallback, useState } from 'react';
import { describeError } from '../errors.ts';
import { WaitingElsewhere } from '../steps/WaitingElsewhere.tsx';
import { WaitingForAnother } from '../steps/WaitingForAnother.tsx';
import { useHeldUp } from '../transfers/rows.tsx';
import { IconButton } from '../ui/Button.tsx';
import { NextStepOffer } from '../ui/NextStepOffer.tsx';
import { useObservable } from '../ui/observable.ts';
import { Explanation, Note } from '../ui/states.tsx';
import { usePolling } from './background.ts';
import { StoreTrouble } from './StoreTrouble.tsx';
import { useRoute, useVolume, useWorkspace } from './workspace.ts';

const BEHIND = {
  damaged: 'The newest change to this volume is damaged, so an earlier state is shown.',
  incomplete: 'The newest change to this volume has not fully arrived yet, so an earlier state is shown.',
};

/** What the visitor should know whichever view is open. */
export function Banners() {
  const workspace = useWorkspace();
  const { api, session } = workspace;
  const { preview } = useRoute();
  const halt = useObservable(workspace.halt);
  const isHeldUp = useHeldUp();
  const pollError = usePolling(workspace);
  const behind = useVolume(useCallback(() => api.behind(), [api])).value;
  const [warning, setWarning] = useState(session.warning.get);
  const { subject, outcome } = useObservable(workspace.upkeep);
  // A check or repair has a later word than the warning that asked for it.
  if (warning?.next === 'check' && subject === 'damage' && outcome) setWarning(undefined);
  return (
    <div className="banners">
      {!preview && <StoreTrouble />}
      {session.target.source.kind === 'relay' && <WaitingElsewhere />}
      {session.facts.writable && <WaitingForAnother />}
      {behind && (
        <Note tone="warning">
          {BEHIND[behind]}
          {behind === 'damaged' && <NextStepOffer next="check" />}
        </Note>
      )}
      {warning && !behind && (
        <Note
          tone="warning"
          action={<IconButton icon={X} label="Dismiss" onClick={() => setWarning(undefined)} />}
        >
          {warning.text}
          <NextStepOffer next={warning.next} />
        </Note>
      )}
      {pollError !== undefined && !isHeldUp && !halt && (
        <Note tone="warning">
          <strong>This may be out of date.</strong> <Explanation {...describeError(pollError)} />
        </Note>
      )}
    </div>
  );
}
