import { typeBitsOf } from '@ffs/client';
import { FfsError, type Files, joinPath, nameToBytes, type Stat } from '@ffs/core';
import { configure, ZipWriter } from '@zip.js/zip.js/lib/zip-core-custom.js';
// The library's public way to this function takes quadratic time in a large folder.
import { getEntriesSize } from '../../node_modules/@zip.js/zip.js/lib/core/zip-writer.js';
import { nearestDate } from '../format.ts';
import { nameOf, withBytesSpelled } from '../paths.ts';
import { listAll } from './browse.ts';
import { giveWay } from './foreground.ts';
import type { Archive, Progress } from './types.ts';
import { SMALL_FILE_BYTES, ZipEstimate } from './zip-estimate.ts';

const STORED = { level: 0 };
const FILES_AHEAD = 64;
const FOLDERS_AT_ONCE = 16;

interface Member {
  path: string;
  /** Its path in the archive. */
  name: string;
  stat: Stat;
}

configure({ useWebWorkers: false, chunkSize: 1 << 20 });

/** Folders first, then the files in the order in which the images hold them. */
async function findMembers(files: Files, { paths, topName }: Archive): Promise<Member[]> {
  const members: Member[] = [];
  const taken = new Set<string>();
  for (const path of paths) {
    const stat = await files.stat(path);
    if (!stat) throw new FfsError('ENOENT', `${path} is no longer there.`, { path });
    // Search results from different folders may share a name.
    let name = nameOf(path) || topName;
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
  while (folders.length > 0) {
    await Promise.all(folders.splice(0, FOLDERS_AT_ONCE).map(addChildren));
    await giveWay();
  }
  for (const member of members) member.name = withBytesSpelled(member.name);
  const order = ({ stat, name }: Member) =>
    stat.kind === 'directory' ? ` ${name}` : `+${stat.position}\0${name}`;
  return members.sort((a, b) => (order(a) < order(b) ? -1 : Number(order(a) > order(b))));
}

function contentOf(files: Files, { path, stat }: Member, count?: (bytes: number) => void) {
  if (stat.kind === 'symlink') return new Blob([nameToBytes(stat.target ?? '').slice()]).stream();
  const pieces = files.read(path)[Symbol.asyncIterator]();
  return new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const next = await pieces.next();
        if (next.done) return controller.close();
        count?.(next.value.length);
        controller.enqueue(next.value);
      },
      cancel: async () => void (await pieces.return?.()),
    },
    { highWaterMark: 1 },
  );
}

function optionsOf({ stat }: Member) {
  const { kind, mode, mtime } = stat;
  return {
    lastModDate: new Date(nearestDate(mtime)),
    unixMode: typeBitsOf(stat) | mode,
    directory: kind === 'directory',
  };
}

const sizeOf = ({ stat }: Member) => (stat.kind === 'directory' ? 0 : stat.size);

export async function zipSize(files: Files, archive: Archive): Promise<number> {
  const members = await findMembers(files, archive);
  const entries = members.map((each) => ({ name: each.name, size: sizeOf(each), options: optionsOf(each) }));
  return getEntriesSize(STORED, entries, true);
}

/** Writes an uncompressed ZIP, with the ZIP64 records wherever sizes or counts need them. */
export async function writeZip(
  files: Files,
  archive: Archive,
  write: (bytes: Uint8Array) => Promise<void>,
  report: (progress: Progress) => void,
): Promise<void> {
  const members = await findMembers(files, archive);
  const total = archive.size ?? members.reduce((sum, member) => sum + sizeOf(member), 0);
  const changed = new FfsError('EBUSY', 'The files changed while they were being downloaded. Try again.');
  const estimate = new ZipEstimate(members.map(sizeOf));
  let written = 0;
  const output = new WritableStream<Uint8Array>({
    async write(bytes) {
      written += bytes.length;
      if (written > (archive.size ?? Infinity)) throw changed;
      await write(bytes);
      report({ done: Math.min(written, total), total, secondsLeft: estimate.secondsLeft });
      await giveWay();
    },
  });
  const zip = new ZipWriter(output, STORED);
  // A stream starts to read when it is made, so small files are fetched many at a time.
  const ahead = new Map<Member, ReadableStream<Uint8Array>>();
  const readAhead = (member: Member | undefined) => {
    if (member?.stat.kind !== 'file' || member.stat.size > SMALL_FILE_BYTES) return;
    ahead.set(member, contentOf(files, member));
  };
  members.slice(0, FILES_AHEAD).forEach(readAhead);
  for (const [index, member] of members.entries()) {
    readAhead(members[index + FILES_AHEAD]);
    const size = sizeOf(member);
    const count = (bytes: number) => estimate.advance('bytes', bytes, performance.now());
    const reader =
      member.stat.kind === 'directory'
        ? undefined
        : { readable: ahead.get(member) ?? contentOf(files, member, count), size };
    ahead.delete(member);
    await zip.add(member.name, reader, optionsOf(member));
    if (size <= SMALL_FILE_BYTES) estimate.advance('members', 1, performance.now());
  }
  await zip.close();
  if (written < (archive.size ?? 0)) throw changed;
}
