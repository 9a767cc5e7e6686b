import type { ShareOptions } from '../api/volume.ts';
import { BLOCK_BYTES } from '../blocks/ref.ts';
import { groupBy } from '../collections.ts';
import { FfsError, refusal } from '../errors.ts';
import { newEntry } from '../files/attributes.ts';
import { withConflictCopies } from '../files/conflict-copies.ts';
import { FileContent } from '../files/content.ts';
import type { WriteContext } from '../files/context.ts';
import { removeName } from '../files/names.ts';
import { Workspace } from '../files/workspace.ts';
import { isWithin, pathOf, splitPath } from '../paths.ts';
import { emptied, withChildren } from '../tree/directory.ts';
import { type Entry, isDirectory, restamped } from '../tree/entry.ts';
import type { LinkName } from '../tree/folder.ts';
import { type Tree, WorkingTree } from '../tree/working-tree.ts';
import { dropHiddenBytes } from './hidden-bytes.ts';

type Redaction = NonNullable<ShareOptions['redact']>[number];

/** The names below the share's top of a path in the volume. */
function relativeNames(path: string, shared: string[], sharesFile: boolean): string[] {
  const names = splitPath(path);
  if (!isWithin(pathOf(names), pathOf(shared)))
    throw refusal('EINVAL', path, `it is not inside ${pathOf(shared)}`);
  return names.slice(shared.length - +sharesFile);
}

/** A mistyped path must not pass for one that has been withheld. */
async function requireShown(workspace: Workspace, names: string[], path: string): Promise<string[][]> {
  if (names.length === 0) throw refusal('EINVAL', path, 'it is the shared folder itself');
  const all = await withConflictCopies(workspace.tree, names);
  if (all.length === 0) throw refusal('ENOENT', path);
  return all;
}

/** Gives the ids of the hard-linked files that it left out, whose other names must go too. */
async function exclude(workspace: Workspace, names: string[], path: string): Promise<string[]> {
  const { tree } = workspace;
  const linked: string[] = [];
  for (const copy of await requireShown(workspace, names, path)) {
    const shown = await tree.find(copy);
    if (shown?.link) linked.push(shown.link.id);
    if (shown && isDirectory(shown.entry)) {
      for (const { link } of await (await tree.folder(copy)).linkNames()) linked.push(link.id);
    }
    await removeName(workspace, copy, { recursive: true });
  }
  return linked;
}

async function redact(workspace: Workspace, names: string[], { path, start, end }: Redaction): Promise<void> {
  const { tree, context } = workspace;
  for (const [i, copy] of (await requireShown(workspace, names, path)).entries()) {
    const { folder, name, shown } = await tree.slot(copy, context.dot());
    if (shown?.entry.kind !== 'file' || shown.entry.special)
      throw refusal('EINVAL', path, 'only a file can be redacted');
    const { entry } = shown;
    const isRange = Number.isSafeInteger(start) && start >= 0 && end > start;
    if (!isRange || (i === 0 && start >= entry.size)) {
      throw new FfsError(
        'usage',
        `${path} has ${entry.size} bytes, so ${start}-${end} withholds none of them.`,
      );
    }
    const content = new FileContent(context, entry);
    const zeros = new Uint8Array(BLOCK_BYTES);
    for (
      let at = start, stop = Math.min(end, entry.size);
      at < stop;
      at += BLOCK_BYTES - (at % BLOCK_BYTES)
    ) {
      await content.write(context, at, zeros.subarray(at % BLOCK_BYTES, (at % BLOCK_BYTES) + stop - at));
    }
    // A field that a later version added may be derived from the content, as the thumbnail is.
    const cut = {
      ...entry,
      ...(await content.finish(context)),
      thumbnail: undefined,
      origin: undefined,
      media: undefined,
      unknown: undefined,
    };
    if (shown.link) await tree.updateLinked(cut);
    else folder.set(name, [cut]);
  }
}

/** A link ranks by its own dot and a plain file by its content's, so each version is fixed under the name it has. */
async function flatten(tree: WorkingTree, { folder, name }: LinkName): Promise<void> {
  for (const shown of await tree.show(folder, name, await folder.versions(name))) {
    const { entry } = shown;
    if (isDirectory(entry)) folder.set(name, [entry], folder.loadedSubfolder(name));
    else folder.set(shown.name, [restamped(entry, entry.dot)]);
  }
}

/** What is at `names`, and if that is a folder, with nothing in it but the way to the files at `wanted`. */
async function narrowed(
  context: WriteContext,
  tree: WorkingTree,
  names: string[],
  wanted: string[][],
): Promise<Entry> {
  const entry = (await tree.find(names))?.entry;
  if (!entry) throw refusal('ENOENT', pathOf(names));
  if (isDirectory(entry) === wanted.some((path) => path.length === names.length))
    throw refusal(isDirectory(entry) ? 'EISDIR' : 'ENOTDIR', pathOf(names));
  if (!isDirectory(entry)) return restamped(entry, entry.dot);
  const children = new Map<string, Entry[]>();
  for (const [name, below] of groupBy(wanted, (path) => path[names.length]))
    children.set(name, [await narrowed(context, tree, [...names, name], below)]);
  return withChildren(context.trees, emptied(entry), children);
}

/**
 * The folder that a share of `shared` shows: without what is withheld, and with hard links made plain files,
 * so that it leads to nothing outside itself. Undefined if there is no such path.
 */
export async function cutShare(
  context: WriteContext,
  source: Tree,
  shared: string[],
  options: Pick<ShareOptions, 'exclude' | 'redact' | 'follow' | 'only'> = {},
): Promise<Entry | undefined> {
  const { trees } = context;
  const whole = new WorkingTree(trees, source);
  const shown = await whole.find(shared);
  if (!shown) return undefined;
  const sharesFile = !isDirectory(shown.entry);
  const holder = () =>
    newEntry(trees.blocks.platform, 'directory', context.dot(), { mtime: shown.entry.mtime });
  const only = options.only?.map((path) => [...shared, ...relativeNames(path, shared, false)]);
  const entry = only ? await narrowed(context, whole, shared, only) : shown.entry;
  const top = sharesFile ? await withChildren(trees, holder(), new Map([[shown.name, [entry]]])) : entry;
  const workspace = new Workspace(context, { root: [top], links: source.links });
  const { tree } = workspace;

  for (const redaction of options.redact ?? []) {
    await redact(workspace, relativeNames(redaction.path, shared, sharesFile), redaction);
  }
  const excluded = new Set<string>();
  const paths = [...new Set(options.exclude?.map((path) => pathOf(splitPath(path))))];
  for (const path of paths.sort().reverse()) {
    for (const id of await exclude(workspace, relativeNames(path, shared, sharesFile), path))
      excluded.add(id);
  }
  const linkNames = await tree.root.linkNames();
  for (const name of linkNames) {
    const isLeftOut = excluded.has(name.link.id) || (await tree.links.get(name.link.id)).length === 0;
    if (isLeftOut) await name.folder.replaceLink(name, []);
  }
  for (const name of linkNames) await flatten(tree, name);
  await dropHiddenBytes(context, tree.root, options.follow ?? false);
  return tree.root.write(context.dot());
}
