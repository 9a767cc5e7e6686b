import type { RemoveOptions } from '../api/files.ts';
import { groupBy } from '../collections.ts';
import { randomId } from '../dot.ts';
import { ignoring, refusal } from '../errors.ts';
import { isWithin, MAX_DEPTH, pathOf, tooDeep } from '../paths.ts';
import { distinctVersions, type Shown } from '../tree/conflicts.ts';
import { type Entry, FILE_ID_BYTES, isDirectory, linkTo, restamped } from '../tree/entry.ts';
import type { Folder } from '../tree/folder.ts';
import type { Slot, WorkingTree } from '../tree/working-tree.ts';
import { newEntry } from './attributes.ts';
import { requireStorable } from './context.ts';
import type { PendingWrite } from './pending-write.ts';
import type { Workspace } from './workspace.ts';

// The changes to names. Each runs with the workspace locked, and finds out everything before it changes anything.

const platformOf = (workspace: Workspace) => workspace.context.trees.blocks.platform;
const namingTime = (workspace: Workspace) =>
  workspace.context.format() === 2 ? platformOf(workspace).now() : undefined;
const newFileId = (workspace: Workspace) => randomId(platformOf(workspace), FILE_ID_BYTES);

export function slotAt(
  workspace: Workspace,
  names: string[],
  ifRoot: 'EEXIST' | 'EBUSY' | 'EISDIR',
): Promise<Slot> {
  if (names.length === 0)
    throw refusal(ifRoot, '/', ifRoot === 'EBUSY' ? 'the top folder always stays' : undefined);
  requireStorable(workspace.context, pathOf(names));
  return workspace.tree.slot(names, workspace.context.dot());
}

export async function freeSlot(workspace: Workspace, names: string[]): Promise<Slot> {
  const slot = await slotAt(workspace, names, 'EEXIST');
  if (slot.shown) throw refusal('EEXIST', pathOf(names));
  return slot;
}

export function setName(
  workspace: Workspace,
  slot: Slot,
  entry: Entry | undefined,
  subfolder?: Folder,
): void {
  const addedFolders = +(entry?.kind === 'directory') - +(slot.shown?.entry.kind === 'directory');
  slot.folder.set(slot.name, entry ? [entry] : [], subfolder);
  slot.folder.touch(platformOf(workspace).now(), addedFolders);
}

async function countName(workspace: Workspace, id: string, change: 1 | 0 | -1): Promise<void> {
  const time = namingTime(workspace);
  workspace.openFiles.recounted(id, await workspace.tree.countName(id, change, time), time);
}

/** Lets go of everything that a name stands for, before the name is removed or replaced. */
async function vacate(workspace: Workspace, names: string[], shown: Shown | undefined): Promise<void> {
  if (!shown) return;
  const below = isDirectory(shown.entry) ? await (await workspace.tree.folder(names)).linkNames() : [];
  const ids = shown.link ? [shown.link.id] : below.map(({ link }) => link.id);
  for (const id of ids) await workspace.tree.links.get(id);
  for (const id of ids) await countName(workspace, id, -1);
  workspace.openFiles.removed(pathOf(names));
}

/** Gives a finished write its name. An edit beats a delete, and replaces only the version that it saw. */
export async function placeFile(workspace: Workspace, names: string[], entry: Entry, write: PendingWrite) {
  if (write.lostFolder) await makeFolders(workspace, names.slice(0, -1));
  const slot = await slotAt(workspace, names, 'EISDIR');
  const { folder, name, shown: old } = slot;
  if (old && write.hasMissed(old.entry)) {
    folder.set(name, [entry, ...(await folder.versions(name))], folder.loadedSubfolder(name));
    return workspace.openFiles.afterMerge(workspace.tree);
  }
  if (old && isDirectory(old.entry)) throw refusal('EISDIR', pathOf(names));
  await vacate(workspace, names, old);
  if (old) folder.set(name, [old.link || old.entry.special ? entry : { ...entry, id: old.entry.id }]);
  else setName(workspace, slot, entry);
}

/** No path could name what lay any deeper. A damaged folder may still be moved. */
async function requireDepth(folder: Folder, names: string[]): Promise<void> {
  if (await folder.isDeeperThan(MAX_DEPTH - names.length).catch(ignoring('damaged')))
    throw tooDeep(pathOf(names));
}

async function requireEmpty(workspace: Workspace, names: string[]): Promise<void> {
  if (!(await (await workspace.tree.folder(names)).isEmpty())) throw refusal('ENOTEMPTY', pathOf(names));
}

export async function removeName(
  workspace: Workspace,
  names: string[],
  { recursive, isFolder }: RemoveOptions,
): Promise<void> {
  const slot = await slotAt(workspace, names, 'EBUSY');
  if (!slot.shown) throw refusal('ENOENT', pathOf(names));
  if (isFolder === !isDirectory(slot.shown.entry))
    throw refusal(isFolder ? 'ENOTDIR' : 'EISDIR', pathOf(names));
  if (isDirectory(slot.shown.entry) && !recursive) await requireEmpty(workspace, names);
  await vacate(workspace, names, slot.shown);
  setName(workspace, slot, undefined);
}

export async function moveName(workspace: Workspace, from: string[], to: string[]): Promise<void> {
  const [fromPath, toPath] = [pathOf(from), pathOf(to)];
  const source = await slotAt(workspace, from, 'EBUSY');
  const target = await slotAt(workspace, to, 'EBUSY');
  const [moving, replaced] = [source.shown, target.shown];
  if (!moving) throw refusal('ENOENT', fromPath);
  if (fromPath === toPath || (moving.link && moving.link.id === replaced?.link?.id)) return;
  if (isWithin(toPath, fromPath)) throw refusal('EINVAL', toPath, 'a folder cannot move into itself');
  if (isWithin(fromPath, toPath)) throw refusal('ENOTEMPTY', toPath);
  if (replaced && isDirectory(moving.entry) !== isDirectory(replaced.entry)) {
    throw refusal(isDirectory(replaced.entry) ? 'EISDIR' : 'ENOTDIR', toPath);
  }
  if (replaced && isDirectory(replaced.entry)) await requireEmpty(workspace, to);
  const subfolder = await folderToMove(workspace, moving, from, to);
  await vacate(workspace, to, replaced);
  if (moving.link) await countName(workspace, moving.link.id, 0);
  setName(workspace, source, undefined);
  workspace.openFiles.moved(fromPath, toPath, arrive(workspace, target, moving, subfolder));
}

async function folderToMove(workspace: Workspace, moving: Shown, from: string[], to: string[]) {
  const folder = isDirectory(moving.entry) ? await workspace.tree.folder(from) : undefined;
  if (folder && to.length > from.length) await requireDepth(folder, to);
  return folder;
}

/** Gives the entry that then stands in the slot. */
function arrive(workspace: Workspace, slot: Slot, moving: Shown, subfolder: Folder | undefined): Entry {
  const entry = restamped(moving.link ?? moving.entry, workspace.context.dot());
  entry.namedAt = namingTime(workspace);
  if (subfolder) subfolder.entry = entry;
  setName(workspace, slot, entry, subfolder);
  return entry;
}

export async function exchangeNames(workspace: Workspace, a: string[], b: string[]): Promise<void> {
  const [pathA, pathB] = [pathOf(a), pathOf(b)];
  const [slotA, slotB] = [await slotAt(workspace, a, 'EBUSY'), await slotAt(workspace, b, 'EBUSY')];
  const [shownA, shownB] = [slotA.shown, slotB.shown];
  if (!shownA || !shownB) throw refusal('ENOENT', shownA ? pathB : pathA);
  if (pathA === pathB) return;
  if (isWithin(pathA, pathB) || isWithin(pathB, pathA))
    throw refusal('EINVAL', pathB, 'a folder cannot move into itself');
  const folderA = await folderToMove(workspace, shownA, a, b);
  const folderB = await folderToMove(workspace, shownB, b, a);
  for (const { link } of [shownA, shownB]) if (link) await countName(workspace, link.id, 0);
  const [nowAtB, nowAtA] = [
    arrive(workspace, slotB, shownA, folderA),
    arrive(workspace, slotA, shownB, folderB),
  ];
  // No real path holds a NUL.
  workspace.openFiles.moved(pathA, '/\0', nowAtB);
  workspace.openFiles.moved(pathB, pathA, nowAtA);
  workspace.openFiles.moved('/\0', pathB, nowAtB);
}

export async function addLink(workspace: Workspace, existing: string[], names: string[]): Promise<void> {
  const source = existing.length > 0 ? await slotAt(workspace, existing, 'EISDIR') : undefined;
  if (source && !source.shown) throw refusal('ENOENT', pathOf(existing));
  const target = await freeSlot(workspace, names);
  if (!source?.shown || isDirectory(source.shown.entry)) {
    throw refusal('EPERM', pathOf(existing), 'a folder cannot have a second name');
  }
  const dot = workspace.context.dot();
  const { links } = workspace.tree;
  let { entry } = source.shown;
  if (!source.shown.link) {
    const id = (await links.get(entry.id)).length > 0 ? newFileId(workspace) : entry.id;
    entry = { ...restamped(entry, dot), id, names: 1 };
    links.set(id, [entry]);
    source.folder.set(source.name, [linkTo(entry, dot)]);
    workspace.openFiles.linked(pathOf(existing), entry);
  }
  await countName(workspace, entry.id, 1);
  setName(workspace, target, linkTo(entry, dot));
}

export async function makeFolders(
  workspace: Workspace,
  names: string[],
  make = () => folderEntry(workspace),
) {
  for (let depth = 1; depth <= names.length; depth++) {
    const found = await workspace.tree.find(names.slice(0, depth));
    if (!found) setName(workspace, await freeSlot(workspace, names.slice(0, depth)), make());
    else if (!isDirectory(found.entry))
      throw refusal(depth < names.length ? 'ENOTDIR' : 'EEXIST', pathOf(names));
  }
}

function folderEntry(workspace: Workspace): Entry {
  return newEntry(platformOf(workspace), 'directory', workspace.context.dot(), {});
}

/** Puts an entry of another tree of this volume at a path, in place of whatever is there. No data is copied. */
export async function graft(workspace: Workspace, names: string[], source: WorkingTree, entry: Entry) {
  const { tree, context } = workspace;
  const dot = context.dot();
  if (names.length === 0 && !isDirectory(entry)) throw refusal('EISDIR', '/');
  const placed = restamped(entry, dot);
  const folder = isDirectory(placed) ? tree.detachedFolder(placed) : undefined;
  if (folder && names.length > 0) await requireDepth(folder, names);
  // Its hard links become new files, or they would change the present ones that have the same ids.
  const linked: Entry[] = [];
  for (const [id, group] of groupBy((await folder?.linkNames()) ?? [], ({ link }) => link.id)) {
    const [version, ...copies] = distinctVersions(await source.links.get(id));
    const file = { ...restamped(version, dot), id: newFileId(workspace), names: group.length };
    linked.push(file);
    for (const name of group) await name.folder.replaceLink(name, [linkTo(file, dot), ...copies]);
  }
  requireStorable(context, pathOf(names));
  await makeFolders(workspace, names.slice(0, -1));
  const slot = names.length > 0 ? await slotAt(workspace, names, 'EISDIR') : undefined;
  await vacate(workspace, names, slot ? slot.shown : await tree.find([]));
  for (const file of linked) tree.links.set(file.id, [file]);
  if (slot) setName(workspace, slot, placed, folder);
  else if (folder) {
    folder.markChanged();
    tree.root = folder;
  }
}
