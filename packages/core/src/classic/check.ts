import type { CheckReport, LongTask } from '../api/volume.ts';
import { inParallel } from '../async.ts';
import { hasCode, throwIfCancelled } from '../errors.ts';
import { joinPath, MAX_DEPTH } from '../paths.ts';
import { type Album, BadImage } from './album.ts';
import { readNamedTable, type Table } from './search.ts';
import { type Node, Tree } from './tree.ts';

/** An open volume goes by its copy in memory, so nothing else would notice that the table is damaged. */
async function problemOf(album: Album, { image }: Table): Promise<BadImage['problem'] | undefined> {
  // A host may go on serving a deleted image, but opening finds only what is listed.
  if (!album.find(image.name)) return 'missing';
  try {
    return typeof (await readNamedTable(album.site, image)) === 'string' ? 'corrupt' : undefined;
  } catch (error) {
    if (hasCode(error, 'image-missing')) return 'missing';
    throw error;
  }
}

/** Checks the stored tree afresh, trusting no cache. */
export async function checkTable(
  album: Album,
  table: Table,
  { readData, signal, onProgress }: LongTask & { readData?: boolean },
): Promise<CheckReport> {
  const { inodes } = table;
  const images = 1 + new Set(inodes.flatMap((inode) => inode.images)).size;
  const report: CheckReport = {
    ok: true,
    verified: readData ? 'data' : 'structure',
    images,
    bytesRead: 0,
    badImages: [],
    lostFiles: [],
    problems: [],
    lostChanges: false,
    weaknesses: [],
  };
  const problem = await problemOf(album, table);
  if (problem) {
    report.badImages.push({ id: table.image.name, problem, recoverable: false });
    report.lostFiles.push({ path: '/' });
    report.problems.push(
      `The inode table is ${problem}, so the volume will not open again as it is. Save its files elsewhere while it is still open, or restore the image from a copy.`,
    );
  }
  const tree = new Tree(album, inodes);
  let done = 0;

  async function attempt(path: string, task: () => Promise<void>): Promise<void> {
    throwIfCancelled(signal);
    try {
      await task();
    } catch (error) {
      if (!hasCode(error, 'damaged')) throw error;
      if (error instanceof BadImage)
        report.badImages.push({ id: error.id, problem: error.problem, recoverable: false });
      else report.problems.push(error.message);
      report.lostFiles.push({ path });
    }
    onProgress?.({ step: 'checking', done: ++done, total: inodes.length });
  }

  async function checkFile({ content }: Node, path: string): Promise<void> {
    let length = 0;
    for (const id of content.ids) {
      if (!album.find(id)) throw new BadImage(id, 'missing', path);
      if (readData) length += (await album.read(id, path)).length;
    }
    report.bytesRead += length;
    if (readData && length !== content.size) throw content.wrongLength(path);
  }

  const files: { node: Node; path: string }[] = [];
  const folders = [{ node: await tree.get([]), path: '/', depth: 0 }];
  for (const { node, path, depth } of folders) {
    await attempt(path, async () => {
      const folder = await tree.enter(node, path);
      if (depth === MAX_DEPTH && folder.entries.size > 0) {
        report.problems.push(`${path} holds entries that lie deeper than ${MAX_DEPTH} folders.`);
        return;
      }
      for (const name of folder.entries.keys()) {
        const child = tree.child(folder, name);
        if (child?.isDirectory) folders.push({ node: child, path: joinPath(path, name), depth: depth + 1 });
        else if (child) files.push({ node: child, path: joinPath(path, name) });
      }
    });
  }
  await inParallel(files, album.site.store.traits.parallelUploads, ({ node, path }) =>
    attempt(path, () => checkFile(node, path)),
  );

  report.ok = report.lostFiles.length + report.problems.length === 0;
  return report;
}
