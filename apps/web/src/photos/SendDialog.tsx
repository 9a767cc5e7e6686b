import { FfsError } from '@ffs/core';
import { useCallback, useState } from 'react';
import { mediaTypeOf } from '../files/kinds.ts';
import { formatBytes, formatCount } from '../format.ts';
import { withBytesSpelled } from '../paths.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { fileContent, MEMORY_LIMIT, readBlob } from '../streams/read.ts';
import { FormDialog } from '../ui/Dialog.tsx';
import { useLoad } from '../ui/hooks.ts';
import { ErrorNote, Loading } from '../ui/states.tsx';
import type { Entry } from '../worker/types.ts';

const inertType = (name: string) =>
  mediaTypeOf(name)?.match(/^(image\/(?!svg)|video\/).*/)?.[0] ?? 'application/octet-stream';

/** Hands photos to the system's share sheet. That opens only at a tap, so they are fetched first. */
export function SendDialog({ entries, onClose }: { entries: Entry[]; onClose(): void }) {
  const { api } = useWorkspace();
  const [done, setDone] = useState(0);
  const { value: files, error } = useLoad(
    useCallback(
      async (signal) => {
        if (entries.reduce((sum, { size }) => sum + size, 0) > MEMORY_LIMIT)
          throw new FfsError(
            'unsupported',
            `At most ${formatBytes(MEMORY_LIMIT)} can be sent at once. Select fewer, or download them.`,
          );
        const files: File[] = [];
        for (const entry of entries) {
          const type = inertType(entry.name);
          const blob = await readBlob(api, fileContent(entry), type, { signal });
          setDone(
            files.push(new File([blob], withBytesSpelled(entry.name), { type, lastModified: entry.mtime })),
          );
        }
        return files;
      },
      [api, entries],
    ),
  );
  const send = () =>
    navigator.share({ files }).catch((cause) => {
      if (cause.name === 'AbortError') return;
      throw new FfsError(
        'unsupported',
        'This device does not send these files. Select fewer, or download them.',
        { cause },
      );
    });
  return (
    <FormDialog
      title={`Send ${formatCount(entries.length, 'photo')}`}
      verb="Choose an app"
      disabled={!files}
      onSubmit={send}
      onClose={onClose}
    >
      <p>The other app gets the original files, with any location that they hold.</p>
      {!files && !error && (
        <Loading>
          Fetching {formatCount(done + 1)} of {formatCount(entries.length)}…
        </Loading>
      )}
      <ErrorNote error={error} />
    </FormDialog>
  );
}
