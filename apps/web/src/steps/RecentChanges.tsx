import { Undo2 } from 'lucide-react';
import { useWorkspace } from '../shell/workspace.ts';
import { StepRow } from '../transfers/rows.tsx';
import { Button, IconButton, Spinner } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { useAttempt } from '../ui/hooks.ts';
import { useObservable } from '../ui/observable.ts';
import { ErrorNote } from '../ui/states.tsx';
import { isPending } from './steps.ts';

function RecentChanges({ onClose }: { onClose(): void }) {
  const { steps } = useWorkspace();
  const { error, attempt } = useAttempt();
  return (
    <Dialog title="Recent changes" onClose={onClose}>
      <ErrorNote error={error} />
      <ul className="progress-list">
        {useObservable(steps)
          .steps.toReversed()
          .map((step) => (
            <StepRow key={step.id} step={step} whole>
              {step.can.undo && !isPending(step) && (
                <Button onClick={() => attempt(() => steps.undo(step.id))}>Undo</Button>
              )}
            </StepRow>
          ))}
      </ul>
    </Dialog>
  );
}

/** Says whether anything is on its way to the store, and opens the list of this visit's steps. */
export function StepsIndicator() {
  const workspace = useWorkspace();
  const { steps, problem } = useObservable(workspace.steps);
  const isHeldUp = useObservable(workspace.session.waiting) !== undefined || problem !== undefined;
  const show = () => workspace.show((close) => <RecentChanges onClose={close} />);
  return (
    <>
      <span className="saving" role="status">
        {steps.some(isPending) && (
          <>
            {!isHeldUp && <Spinner />} <span>{isHeldUp ? 'Not stored' : 'Saving…'}</span>
          </>
        )}
      </span>
      {steps.length > 0 && <IconButton icon={Undo2} label="Recent changes" onClick={show} />}
    </>
  );
}
