import { randomBytes } from 'node:crypto';
import { readdir, rename, rm, stat, statfs } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { onceReleased } from '@ffs/core/disk';
import { opaqueName, stateDirectory } from '../directories.ts';
import { makePrivateDirectory, unlessMissing } from '../private-files.ts';
import { isListening, listen } from './control-socket.ts';
import { FileJournal } from './file-journal.ts';

/** `KEY-OWNER`, beside the socket `OWNER.sock` on which the owning process listens. `OWNER` starts with its host's tag. */
const JOURNAL_NAME = /^([0-9a-f]{32})-([0-9a-f]{16})$/;

/** The types that Linux gives NFS, CIFS, SMB 2, Ceph, Lustre and GPFS. */
const NETWORK_FILESYSTEMS = [0x6969, 0xff534d42, 0xfe534d42, 0xc36400, 0xbd00bd0, 0x47504653];

const hostTag = () => opaqueName(hostname()).slice(0, 8);

export interface FoundJournal {
  key: string;
  directory: string;
  socket: string;
  live: boolean;
  /** Whether its owner runs on this host. */
  isHeldHere: boolean;
}

/** A journal that belongs to this process until it is removed or released. */
export interface OwnedJournal {
  journal: FileJournal;
  /** For when everything in it is published. */
  remove(): Promise<void>;
  /** Leaves it for the next process that opens the volume. */
  release(): Promise<void>;
}

const journalFolder = () => join(stateDirectory(), 'journals');

type Answer = (question: string) => Promise<unknown>;

/** How the keys of all of a volume's journals start. */
export const volumeKey = (volumeId: string) => opaqueName(volumeId).slice(0, 16);

/** A journal refers to images of one store, so a copy of the volume elsewhere has another key. */
export function journalKey(volumeId: string, storeAddress: string): string {
  return volumeKey(volumeId) + opaqueName(`${volumeId}\n${storeAddress}`).slice(0, 16);
}

/** Those whose key starts with one of `keys`, or else all. */
export async function findJournals(keys?: string[]): Promise<FoundJournal[]> {
  const folder = journalFolder();
  const found: FoundJournal[] = [];
  for (const name of (await readdir(folder).catch(unlessMissing)) ?? []) {
    const match = JOURNAL_NAME.exec(name);
    if (!match || (keys && !keys.some((key) => match[1].startsWith(key)))) continue;
    const socket = join(folder, `${match[2]}.sock`);
    const isHeldHere = await isListening(socket);
    const live = isHeldHere || (await isOfAnotherHost(match[2]));
    found.push({ key: match[1], directory: join(folder, name), socket, live, isHeldHere });
  }
  return found;
}

/** A socket answers only on its own host. On a local disk, another tag is just this host under an earlier name. */
async function isOfAnotherHost(owner: string): Promise<boolean> {
  return !owner.startsWith(hostTag()) && NETWORK_FILESYSTEMS.includes((await statfs(journalFolder())).type);
}

export async function journalBytes({ directory }: FoundJournal): Promise<number> {
  const names = (await readdir(directory).catch(unlessMissing)) ?? [];
  const files = await Promise.all(names.map((name) => stat(join(directory, name)).catch(unlessMissing)));
  return files.reduce((sum, file) => sum + (file?.size ?? 0), 0);
}

export async function createJournal(key: string, answer: Answer): Promise<OwnedJournal> {
  await makePrivateDirectory(journalFolder());
  for (const found of await findJournals()) {
    if (!found.live && (await journalBytes(found)) === 0) await removeIfEmpty(found);
  }
  const owned = await becomeOwner(key, answer);
  await makePrivateDirectory(owned.journal.directory);
  return owned;
}

/** A mount that dies before it writes leaves a journal that nobody would publish. */
async function removeIfEmpty(found: FoundJournal): Promise<void> {
  const owned = await adoptJournal(found);
  await ((await owned?.journal.load())?.record ? owned?.release() : owned?.remove());
}

/** Takes over a dead process's journal by renaming it. Undefined if another process was quicker. */
export async function adoptJournal(found: FoundJournal): Promise<OwnedJournal | undefined> {
  const owned = await becomeOwner(found.key, async () => undefined);
  const won = await onceReleased(() => rename(found.directory, owned.journal.directory)).then(
    () => true,
    unlessMissing,
  );
  await rm(found.socket, { force: true });
  if (won) return owned;
  await owned.release();
  return undefined;
}

/** The socket comes first, so that the directory is never seen without a living owner. */
async function becomeOwner(key: string, answer: Answer): Promise<OwnedJournal> {
  const folder = journalFolder();
  const owner = hostTag() + randomBytes(4).toString('hex');
  const stopListening = await listen(join(folder, `${owner}.sock`), answer);
  const journal = new FileJournal(join(folder, `${key}-${owner}`));
  return {
    journal,
    async remove() {
      await journal.close();
      // Under this name nobody mistakes the remains of an interrupted removal for work to publish.
      const discarded = `${journal.directory}.published`;
      await onceReleased(() => rename(journal.directory, discarded)).catch(unlessMissing);
      await rm(discarded, { recursive: true, force: true });
      await stopListening();
    },
    async release() {
      await journal.close();
      await stopListening();
    },
  };
}
