// A replaced or deleted file that a program may still have open stays in the marker for a while, beside a note of its path.

import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { joinPath } from '@ffs/core';
import { conflictPath, MARKER } from '../../sync/names.ts';
import { childPath, isFolder, lastName, type Version } from '../../sync/trees.ts';
import { exact } from '../files/paths.ts';
import { renameToNew } from './local-names.ts';
import type { Run } from './run.ts';
import { versionAt } from './scan-local.ts';

const HELD = `${MARKER}/held`;
const NOTE_NAME = /^(\d+)_(\d+)_([^_]+)_.*\.path$/;
/** The smallest files are held for long, up to this total. A large one that is often replaced would fill the disk. */
const LONG_HELD_BYTES = 1024 ** 3;
const [LONG_MS, SHORT_MS] = [7 * 24 * 3600_000, 600_000];

/** Gives the whole path to which the file is to be renamed. */
export function makePlaceToHold(run: Run, path: string, { size, mtime }: Version): string {
  fs.mkdirSync(run.at('local', HELD), { recursive: true });
  const place = run.at('local', `${HELD}/${Date.now()}_${size}_${mtime}_${randomUUID()}`);
  fs.writeFileSync(`${place}.path`, JSON.stringify(path));
  return place;
}

/** Brings back as conflict copies those that have been written to, and lets go of those whose time is up. */
export async function reviewHeldFiles(run: Run): Promise<void> {
  const folder = run.at('local', HELD);
  if (!fs.existsSync(folder)) return;
  const notes = fs.readdirSync(folder).flatMap((name) => {
    const [since, size, mtime] = NOTE_NAME.exec(name)?.slice(1).map(Number) ?? [];
    return since ? [{ name, since, size, mtime }] : [];
  });
  let bytes = 0;
  for (const { name, since, size, mtime } of notes.sort((a, b) => a.size - b.size)) {
    const note = joinPath(folder, name);
    const held = note.replace(/\.path$/, '');
    const now = versionAt(held);
    bytes += size;
    if (now && (now.size !== size || now.mtime !== mtime))
      await run.tally.attempt(`${HELD}/${lastName(held)}`, async () => {
        bringBack(run, held, JSON.parse(fs.readFileSync(note, 'utf8')), now);
        fs.unlinkSync(note);
      });
    else if (!now || Date.now() - since > (bytes > LONG_HELD_BYTES ? SHORT_MS : LONG_MS))
      for (const path of [held, note]) fs.rmSync(path, { force: true });
  }
}

/** Its folders are made again, as far as no file or link has taken their place. */
function bringBack(run: Run, held: string, from: string, version: Version): void {
  let folder = '';
  for (const name of from.split('/').slice(0, -1)) {
    const whole = run.at('local', childPath(folder, name));
    if (!versionAt(whole)) fs.mkdirSync(exact(whole));
    if (!isFolder(versionAt(whole))) break;
    folder = childPath(folder, name);
  }
  const path = conflictPath(childPath(folder, lastName(from)), version, run.device);
  renameToNew(held, run.at('local', path));
  run.tell({ side: 'local', change: 'conflict', path, from });
}
