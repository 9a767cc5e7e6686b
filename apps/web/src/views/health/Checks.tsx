import { ScanSearch, ShieldCheck, Wrench } from 'lucide-react';
import { useEffect } from 'react';
import { useWorkspace, type Workspace } from '../../shell/workspace.ts';
import { Button } from '../../ui/Button.tsx';
import { FormDialog } from '../../ui/Dialog.tsx';
import { useObservable } from '../../ui/observable.ts';
import { Card } from '../layout.tsx';
import { Details, TaskStatus } from './TaskStatus.tsx';
import { check, repair } from './tasks.ts';

function confirmLoss(workspace: Workspace, isRollback: boolean): void {
  const { subject, outcome } = workspace.upkeep.get();
  const { details, losses } = (subject === 'damage' && outcome) || {};
  const shown = {
    lostFiles: losses?.lostFiles ?? [],
    problems: losses?.problems ?? [],
    lostChanges: isRollback || losses?.lostChanges === true,
  };
  workspace.show((close) => (
    <FormDialog
      title="Go on without what is lost?"
      verb="Give it up"
      danger
      onSubmit={async () => void repair(workspace, shown)}
      onClose={close}
    >
      <p>
        Changes that are gone or cannot be read are given up for good. A lost file is replaced by its newest
        readable version, or removed if it has none.
      </p>
      <Details details={details} />
      <p className="hint">
        If you have a copy of the store, put its images back first: then nothing needs to be given up.
      </p>
    </FormDialog>
  ));
}

export function Checks() {
  const workspace = useWorkspace();
  const { writable, has } = workspace.session.facts;
  const { running, asked } = useObservable(workspace.upkeep);
  useEffect(() => {
    if (!asked) return;
    workspace.upkeep.set({ ...workspace.upkeep.get(), asked: undefined });
    if (asked === 'check' || asked === 'check-data') check(workspace, true);
    if (asked === 'repair') repair(workspace);
    const givesUp = asked === 'accept-loss' || asked === 'accept-rollback';
    if (givesUp && !workspace.upkeep.get().running) confirmLoss(workspace, asked === 'accept-rollback');
  }, [workspace, asked]);
  const disabled = running !== undefined;
  return (
    <Card
      title="Checks"
      lead="A quick check makes sure that every image is there. A full check downloads and verifies every byte."
    >
      <div className="buttons">
        <Button icon={ShieldCheck} disabled={disabled} onClick={() => check(workspace, false)}>
          Quick check
        </Button>
        <Button icon={ScanSearch} disabled={disabled} onClick={() => check(workspace, true)}>
          Full check
        </Button>
        {writable && has.upkeep && (
          <Button icon={Wrench} disabled={disabled} onClick={() => repair(workspace)}>
            Repair
          </Button>
        )}
      </div>
      <TaskStatus about="damage" />
    </Card>
  );
}
