import { useEffect } from 'react';
import { LockDialog, StoreNotice } from '../steps/notices.tsx';
import { isPending } from '../steps/steps.ts';
import { Button } from '../ui/Button.tsx';
import { useObservable } from '../ui/observable.ts';
import { Note } from '../ui/states.tsx';
import type { Halt } from '../worker/types.ts';
import { useWorkspace } from './workspace.ts';

const HALTS: Record<Halt, { title: string; advice: string }> = {
  rekeyed: {
    title: 'This volume has been rekeyed or deleted.',
    advice: 'After a rekey, unlock it again with the new password.',
  },
  'rolled-back': {
    title: 'The store has gone back in time.',
    advice: 'Bring back its newest images if you can, or unlock again to go on from the older state.',
  },
};

/** Says that the volume has halted, or else that its store fails or keeps it waiting. */
export function StoreTrouble() {
  const workspace = useWorkspace();
  const halt = useObservable(workspace.halt);
  const { steps, problem } = useObservable(workspace.steps);
  // A commit may learn of a halt long before the next poll does.
  useEffect(() => void (problem && workspace.checkHalt()), [workspace, problem]);
  if (!halt) return <StoreNotice />;

  const end = () => workspace.session.ending.set(halt);
  const reopen = () =>
    workspace.busy ? workspace.show((close) => <LockDialog onLock={end} onClose={close} />) : end();
  return (
    <Note tone="error" action={<Button onClick={reopen}>Unlock again</Button>}>
      <strong>{HALTS[halt].title}</strong> {steps.some(isPending) && 'Your changes are not stored yet. '}
      {HALTS[halt].advice}
    </Note>
  );
}
