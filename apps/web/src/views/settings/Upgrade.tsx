import { AFTER_UPGRADE, BEFORE_UPGRADE } from '@ffs/client';
import { useWorkspace } from '../../shell/workspace.ts';
import { Button } from '../../ui/Button.tsx';
import { FormDialog } from '../../ui/Dialog.tsx';
import { Card } from '../layout.tsx';

const GAINS =
  'This volume is format 1. Format 2 stores less when large files change, opens quickly in a store of any size, and ' +
  'keeps the dates of photos and the names of devices.';

export function Upgrade() {
  const workspace = useWorkspace();
  const { api, steps, toast, session } = workspace;
  async function upgrade() {
    await steps.perform('Change the format', () => api.upgrade());
    toast.set({ text: 'The volume is now format 2.' });
  }
  const confirm = () =>
    workspace.show((close) => (
      <FormDialog title="Upgrade to format 2?" verb="Upgrade" onSubmit={upgrade} onClose={close}>
        <p>{BEFORE_UPGRADE} Then update:</p>
        {AFTER_UPGRADE.map((line) => (
          <p key={line}>{line}</p>
        ))}
      </FormDialog>
    ));
  const { writable } = session.facts;
  return (
    <Card
      title="Format"
      lead={writable ? GAINS : `${GAINS} To upgrade, pair this device or use “ffs serve”.`}
    >
      {writable && (
        <div className="buttons">
          <Button onClick={confirm}>Upgrade to format 2</Button>
        </div>
      )}
    </Card>
  );
}
