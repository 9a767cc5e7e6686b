import { formatCount } from '../format.ts';
import type { Workspace } from '../shell/workspace.ts';
import type { OnClash } from '../steps/types.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Name } from '../ui/Name.tsx';

interface ClashDialogProps {
  taken: string[];
  /** What else the user should know before choosing. */
  hint: string;
  onChoose(choice?: OnClash): void;
}

function ClashDialog({ taken, hint, onChoose }: ClashDialogProps) {
  return (
    <Dialog title="Already in this folder" onClose={() => onChoose()}>
      <p>
        “<Name>{taken[0]}</Name>”
        {taken.length > 1 ? ` and ${formatCount(taken.length - 1, 'other')} are` : ' is'} here already. {hint}
      </p>
      <footer>
        <Button onClick={() => onChoose('skip')}>Skip</Button>
        <Button onClick={() => onChoose('replace')}>Replace</Button>
        <Button tone="primary" data-first onClick={() => onChoose('keep-both')}>
          Keep both
        </Button>
      </footer>
    </Dialog>
  );
}

/** Resolves with undefined if the dialog is closed. */
export function askAboutClash(
  workspace: Workspace,
  taken: string[],
  hint: string,
): Promise<OnClash | undefined> {
  const fate = workspace.session.facts.has.history ? 'stays in the history' : 'cannot be brought back';
  return new Promise((resolve) =>
    workspace.show((close) => (
      <ClashDialog
        taken={taken}
        hint={`${hint} What is replaced ${fate}.`}
        onChoose={(choice) => {
          close();
          resolve(choice);
        }}
      />
    )),
  );
}
