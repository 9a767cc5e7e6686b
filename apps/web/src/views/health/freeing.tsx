import { formatCount, formatMessage, formatMoment } from '../../format.ts';
import type { Workspace } from '../../shell/workspace.ts';
import { FormDialog } from '../../ui/Dialog.tsx';
import { Details } from './TaskStatus.tsx';
import { collect } from './tasks.ts';

/** Collects, and asks first if that would drop versions. */
export async function freeUnusedSpace(workspace: Workspace): Promise<void> {
  const expired = await workspace.api.expiredVersions();
  if (expired.length === 0) return void collect(workspace, { onlyVersions: [] });
  const free = async (form: FormData) =>
    void collect(workspace, { onlyVersions: form.has('keep') ? [] : expired.map(({ name }) => name) });
  workspace.show((close) => (
    <FormDialog title="Drop old versions?" verb="Free the space" danger onSubmit={free} onClose={close}>
      <p>
        {formatCount(expired.length, 'version')} of the volume will go for good, as set under “How long
        history is kept”. So will the files that no other version or snapshot has.
      </p>
      <Details
        details={expired.map(({ time, message }) => `${formatMoment(time)} · ${formatMessage(message)}`)}
      />
      <label className="choice">
        <input type="checkbox" name="keep" />
        <span>
          Keep these versions
          <small>Only what nothing holds is freed.</small>
        </span>
      </label>
    </FormDialog>
  ));
}

export function freeAtOnce(workspace: Workspace): void {
  const free = async () => void collect(workspace, { onlyVersions: [], graceMs: 0 });
  workspace.show((close) => (
    <FormDialog title="Free it without waiting?" verb="Free it now" danger onSubmit={free} onClose={close}>
      <p>
        The wait protects devices that have not yet stored their changes. Without it, whatever another device,
        tab or mount is writing to this volume can be lost.
      </p>
      <label className="choice">
        <input type="checkbox" required />
        <span>Nothing else is writing to this volume, or has changes waiting</span>
      </label>
    </FormDialog>
  ));
}
