import { useRef } from 'react';
import { formatBytes, formatCount } from '../format.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog, FormDialog } from '../ui/Dialog.tsx';
import { Name } from '../ui/Name.tsx';
import { Note } from '../ui/states.tsx';
import { addPhotos } from './add.ts';
import { filesOf, LostNote } from './ReceivedNote.tsx';
import { settle } from './received.ts';
import type { Batch } from './share-target.ts';

/** Any site can send files to a share target, so nothing is stored unasked. */
export default function ReceivedDialog({ batches, onClose }: { batches: Batch[]; onClose(): void }) {
  const workspace = useWorkspace();
  const { writable, format } = workspace.session.facts;
  const files = filesOf(batches);
  const isTaken = useRef(false);
  async function add() {
    if (format === 'native') workspace.router.go({ view: 'photos', path: '/' });
    await addPhotos(workspace, files, () => settle(batches));
    isTaken.current = true;
  }
  function close() {
    if (!isTaken.current) settle(batches);
    onClose();
  }
  if (files.length === 0) {
    return (
      <Dialog title="Send the photos again" onClose={close}>
        <LostNote batches={batches} />
        <footer>
          <Button onClick={close}>OK</Button>
        </footer>
      </Dialog>
    );
  }
  return (
    <FormDialog
      title={`Add ${formatCount(files.length, 'photo')}?`}
      verb="Add"
      disabled={!writable}
      onSubmit={add}
      onClose={close}
    >
      <p>
        Another app has sent <Name>{files[0].name}</Name>
        {files.length > 1 && ` and ${formatCount(files.length - 1)} more`} (
        {formatBytes(files.reduce((sum, { size }) => sum + size, 0))}).
      </p>
      <LostNote batches={batches} />
      {!writable && (
        <Note tone="warning">This device can only read here. Pair it for writing, and send them again.</Note>
      )}
    </FormDialog>
  );
}
