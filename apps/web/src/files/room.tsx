import { formatBytes } from '../format.ts';
import type { Workspace } from '../shell/workspace.ts';
import { FormDialog } from '../ui/Dialog.tsx';

/** A store that does not answer must not hold up an upload, which the browser can keep. */
const PATIENCE_MS = 1500;
/** Less than this rides in a commit, like any other edit. */
const LEAST_BYTES = 1 << 20;

/**
 * Runs `start` at once, unless the store has less room than `bytes`. Then it asks, since compression and
 * deduplication may yet make them fit, while an upload that does not fit holds up later changes.
 */
export async function mindingRoom(workspace: Workspace, bytes: number, start: () => Promise<void>) {
  if (bytes < LEAST_BYTES) return start();
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  const space = await Promise.race([workspace.api.space().catch(() => undefined), late]);
  const free = space?.freeBytes ?? Infinity;
  if (bytes <= free) return start();
  workspace.show((close) => (
    <FormDialog title="This may not fit" verb="Upload anyway" danger onSubmit={start} onClose={close}>
      <p>
        The upload has {formatBytes(bytes)}, and the store has {formatBytes(free)} free. If it does not fit,
        no later change is stored until you make room in the store, or cancel it.
      </p>
    </FormDialog>
  ));
}
