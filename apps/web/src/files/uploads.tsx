import { joinPath } from '@ffs/core';
import { formatCount } from '../format.ts';
import type { Workspace } from '../shell/workspace.ts';
import type { Upload } from '../worker/types.ts';
import { askAboutClash } from './clashes.tsx';
import { mindingRoom } from './room.tsx';
import { mindingLinks } from './shared-moves.tsx';

/** Asks for files, or for a folder, from the visitor's disk. */
export function pickFiles(folder: boolean, accept = ''): Promise<File[]> {
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    accept,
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

/** Queues one step for all of `uploads`. It counts as done only once the store has them. */
export async function upload(workspace: Workspace, folder: string, uploads: Upload[]): Promise<void> {
  const names = [...new Set(uploads.map(({ path }) => path.split('/')[0]))];
  if (names.length === 0) return;
  const taken = await workspace.api.taken(folder, names);
  const isFinal = !workspace.session.facts.has.history;
  const shown = isFinal ? await workspace.api.stamps(taken.map((name) => joinPath(folder, name))) : undefined;
  const hint = 'With Skip or Replace, folders of the same name are merged.';
  const onClash = taken.length > 0 ? await askAboutClash(workspace, taken, hint) : 'keep-both';
  if (!onClash) return;
  const name = names.length === 1 ? `“${names[0]}”` : formatCount(names.length, 'item');
  const added = names.filter((name) => !taken.includes(name)).map((name) => ({ to: joinPath(folder, name) }));
  const bytes = uploads.reduce((sum, { file }) => sum + (file?.size ?? 0), 0);
  const start = () => workspace.steps.upload(`Upload ${name}`, { folder, uploads, taken, onClash, shown });
  await mindingRoom(workspace, bytes, () => mindingLinks(workspace, added, start));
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
