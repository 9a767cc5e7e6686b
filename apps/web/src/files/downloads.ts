import { FfsError } from '@ffs/core';
import { nameOf, parentOf, withBytesSpelled } from '../paths.ts';
import type { Workspace } from '../shell/workspace.ts';
import { type Download, download } from '../streams/download.ts';
import { fileContent } from '../streams/read.ts';
import type { Entry } from '../worker/types.ts';
import { topName } from './opening.ts';

function downloadOf(entries: Entry[], topName: string): Download {
  const [first] = entries;
  const size = entries.reduce((sum, entry) => sum + entry.size, 0);
  const alone = entries.length === 1;
  if (alone && first.kind === 'file' && !first.special)
    return { content: fileContent(first), name: withBytesSpelled(first.name), size };
  const content = { kind: 'zip', paths: entries.map(({ path }) => path), at: first.at, topName } as const;
  return { content, name: `${nameOf(alone ? first.path : parentOf(first.path)) || topName}.zip`, size };
}

async function targetOf({ api }: Workspace, { path, at, name, target }: Entry): Promise<Entry> {
  const found = await api.follow({ path, at });
  if (!found)
    throw new FfsError('ENOENT', `${name} is a symbolic link to ${target}, which leads to nothing here.`);
  return found;
}

/** One file comes as it is, one symbolic link as what it leads to, and anything else as a ZIP. */
export function downloadEntries(workspace: Workspace, entries: Entry[]): void {
  if (entries.length === 1 && entries[0].kind === 'symlink') {
    targetOf(workspace, entries[0]).then((target) => downloadEntries(workspace, [target]), workspace.report);
    return;
  }
  const { api, transfers } = workspace;
  const wanted = downloadOf(entries, topName(workspace));
  transfers.add({
    name: wanted.name,
    async run(signal, onProgress) {
      // The file may have changed since it was listed, or since the last try.
      const now = wanted.content.kind === 'file' ? await api.stat(entries[0]) : undefined;
      const current = now?.kind === 'file' && { content: fileContent(now), size: now.size };
      await download(api, { ...wanted, ...current }, { signal, onProgress });
    },
  });
}
