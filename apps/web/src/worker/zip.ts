import { FfsError, type Files, joinPath, type Stat } from '@ffs/core';
import { configure, ZipWriter } from '@zip.js/zip.js/lib/zip-core-custom.js';
import { nameOf } from '../paths.ts';
import { listAll } from './browse.ts';
import type { Progress } from './types.ts';

const SMALL_FILE_BYTES = 256 << 10;
const FILES_AHEAD = 64;
const FOLDERS_AT_ONCE = 16;
const TYPE_BITS = { file: 0o100000, directory: 0o040000, symlink: 0o120000 };

interface Member {
  path: string;
  /** Its path in the archive. */
  name: string;
  stat: Stat;
}

configure({ useWebWorkers: false, chunkSize: 1 << 20 });

/** Folders first, then the files in the order in which the images hold them. */
async function findMembers(files: Files, paths: string[]): Promise<Member[]> {
  const members: Member[] = [];
  const taken = new Set<string>();
  for (const path of paths) {
    const stat = await files.stat(path);
    if (!stat) throw new FfsError('ENOENT', `${path} is no longer there.`, { path });
    // Search results from different folders may share a name.
    let name = nameOf(path) || 'Files';
    for (let copy = 2; taken.has(name); copy++) name = `(${copy}) ${nameOf(path)}`;
    taken.add(name);
    members.push({ path, name, stat });
  }
  const folders = members.filter(({ stat }) => stat.kind === 'directory');
  const addChildren = async (folder: Member) => {
    for (const stat of await listAll(files, folder.path)) {
      const member = { path: joinPath(folder.path, stat.name), name: `${folder.name}/${stat.name}`, stat };
      members.push(member);
      if (stat.kind === 'directory') folders.push(member);
    }
  };
  while (folders.length > 0) await Promise.all(folders.splice(0, FOLDERS_AT_ONCE).map(addChildren));
  const order = ({ stat }: Member) => (stat.kind === 'directory' ? '' : `+${stat.position}`);
  return members.sort((a, b) => (order(a) < order(b) ? -1 : Number(order(a) > order(b))));
}

function contentOf(files: Files, { path, stat }: Member, count: (bytes: number) => void) {
  if (stat.kind === 'symlink') return new Blob([stat.target ?? '']).stream();
  const pieces = files.read(path)[Symbol.asyncIterator]();
  return new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const next = await pieces.next();
        if (next.done) return controller.close();
        count(next.value.length);
        controller.enqueue(next.value);
      },
      cancel: async () => void (await pieces.return?.()),
    },
    { highWaterMark: 1 },
  );
}

/** Writes an uncompressed ZIP, with the ZIP64 records wherever sizes or counts need them. */
export async function writeZip(
  files: Files,
  paths: string[],
  write: (bytes: Uint8Array) => Promise<void>,
  report: (progress: Progress) => void,
): Promise<void> {
  const members = await findMembers(files, paths);
  const total = members.reduce((sum, { stat }) => sum + (stat.kind === 'file' ? stat.size : 0), 0);
  let done = 0;
  const count = (bytes: number) => {
    done += bytes;
    report({ done, total });
  };
  const zip = new ZipWriter(new WritableStream({ write }), { level: 0 });
  // A stream starts to read when it is made, so small files are fetched many at a time.
  const ahead = new Map<Member, ReadableStream<Uint8Array>>();
  const readAhead = (member: Member | undefined) => {
    if (member?.stat.kind !== 'file' || member.stat.size > SMALL_FILE_BYTES) return;
    ahead.set(member, contentOf(files, member, count));
  };
  members.slice(0, FILES_AHEAD).forEach(readAhead);
  for (const [index, member] of members.entries()) {
    readAhead(members[index + FILES_AHEAD]);
    const { kind, mode, mtime, size } = member.stat;
    const options = { lastModDate: new Date(mtime), unixMode: TYPE_BITS[kind] | mode };
    if (kind === 'directory') {
      await zip.add(`${member.name}/`, undefined, { ...options, directory: true });
    } else {
      const reader = { readable: ahead.get(member) ?? contentOf(files, member, count), size };
      ahead.delete(member);
      await zip.add(member.name, reader, options);
    }
  }
  await zip.close();
}
