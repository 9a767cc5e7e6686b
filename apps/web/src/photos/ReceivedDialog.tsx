import { formatBytes, formatCount } from '../format.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { FormDialog } from '../ui/Dialog.tsx';
import { Name } from '../ui/Name.tsx';
import { Note } from '../ui/states.tsx';
import { addPhotos } from './add.ts';

/** Any site can send files to a share target, so nothing is stored unasked. */
export default function ReceivedDialog({ files, onClose }: { files: File[]; onClose(): void }) {
  const workspace = useWorkspace();
  const { writable, format } = workspace.session.facts;
  async function add() {
    if (format === 'native') workspace.router.go({ view: 'photos', path: '/' });
    await addPhotos(workspace, files);
  }
  return (
    <FormDialog
      title={`Add ${formatCount(files.length, 'photo')}?`}
      verb="Add"
      disabled={!writable}
      onSubmit={add}
      onClose={onClose}
    >
      <p>
        Another app has sent <Name>{files[0].name}</Name>
        {files.length > 1 && ` and ${formatCount(files.length - 1)} more`} (
        {formatBytes(files.reduce((sum, { size }) => sum + size, 0))}).
      </p>
      {!writable && (
        <Note tone="warning">This device can only read here. Pair it for writing, and send them again.</Note>
      )}
    </FormDialog>
  );
}
