import { FfsError } from '@ffs/core';
import { formatCount } from '../format.ts';
import type { Workspace } from '../shell/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Name } from '../ui/Name.tsx';
import type { OnClash } from '../worker/edit.ts';
import type { Upload } from '../worker/types.ts';

const REFUSALS_SHOWN = 5;
/** How often the open folder is listed again while an upload adds to it. */
const RELIST_MS = 3000;

let nextUploadId = 0;

/** Asks for files, or for a folder, from the visitor's disk. */
export function pickFiles(folder: boolean): Promise<File[]> {
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    multiple: true,
    hidden: true,
  });
  input.webkitdirectory = folder;
  document.body.append(input);
  return new Promise<File[]>((resolve) => {
    input.onchange = () => resolve([...(input.files ?? [])]);
    input.oncancel = () => resolve([]);
    input.click();
  }).finally(() => input.remove());
}

async function walk(entry: FileSystemEntry, path: string): Promise<Upload[]> {
  if (entry.isFile) {
    return [
      { path, file: await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle)) },
    ];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Upload[][] = [[{ path }]];
  // Each call gives only part of a large folder.
  for (;;) {
    const children = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (children.length === 0) return found.flat();
    for (const child of children) found.push(await walk(child, `${path}/${child.name}`));
  }
}

/** Call it within the drop event: the browser empties `items` afterwards. */
export async function droppedUploads({ items }: DataTransfer): Promise<Upload[]> {
  const found = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    if (entry?.isDirectory) return walk(entry, entry.name);
    return file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(found)).flat();
}

function ClashDialog({ taken, onChoose }: { taken: string[]; onChoose(choice?: OnClash): void }) {
  return (
    <Dialog title="Already in this folder" onClose={() => onChoose()}>
      <p>
        “<Name>{taken[0]}</Name>”
        {taken.length > 1 ? ` and ${formatCount(taken.length - 1, 'other')} are` : ' is'} here already. With
        Skip or Replace, folders of the same name are merged.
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

function askAboutClash(workspace: Workspace, taken: string[]): Promise<OnClash | undefined> {
  return new Promise((resolve) =>
    workspace.show((close) => (
      <ClashDialog
        taken={taken}
        onChoose={(choice) => {
          close();
          resolve(choice);
        }}
      />
    )),
  );
}

/** Queues one transfer for all of `uploads`. It counts as done only once the store has them. */
export async function upload(workspace: Workspace, folder: string, uploads: Upload[]): Promise<void> {
  const names = [...new Set(uploads.map(({ path }) => path.split('/')[0]))];
  if (names.length === 0) return;
  const taken = await workspace.api.taken(folder, names);
  const onClash = taken.length > 0 ? await askAboutClash(workspace, taken) : 'keep-both';
  if (!onClash) return;
  const request = { id: nextUploadId++, folder, uploads, taken, onClash };
  const name = names.length === 1 ? names[0] : formatCount(names.length, 'item');
  workspace.transfers.add({
    kind: 'upload',
    name,
    async run(signal, onProgress) {
      const message = `Uploaded ${name}`;
      const timer = uploads.length > 1 ? setInterval(() => workspace.changed(), RELIST_MS) : undefined;
      const refusals = await workspace
        .edit(message, () => workspace.api.upload(request, onProgress, signal))
        .finally(() => clearInterval(timer));
      onProgress({ done: 1, total: 1, step: 'Storing…' });
      if (!(await workspace.save(message))) throw workspace.saving.get().error;
      if (refusals.length === 0) return;
      const listed = refusals.slice(0, REFUSALS_SHOWN).join('; ');
      throw new FfsError('EINVAL', `${formatCount(refusals.length, 'file')} left out: ${listed}.`);
    },
  });
}

export async function pickAndUpload(
  workspace: Workspace,
  folder: string,
  wholeFolder: boolean,
): Promise<void> {
  const files = await pickFiles(wholeFolder);
  const uploads = files.map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  await upload(workspace, folder, uploads).catch(workspace.report);
}
