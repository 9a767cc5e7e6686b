import type { ShareInfo } from '@ffs/core';
import type { Workspace } from '../shell/workspace.ts';
import { FormDialog } from '../ui/Dialog.tsx';
import { Name } from '../ui/Name.tsx';

const isAtOrBelow = (path: string, top: string) => path === top || path.startsWith(`${top}/`);

/**
 * A link that follows changes belongs to a path, and shows whatever is there. Runs `change` at once, unless its
 * moves change what such a link shows: then it asks first, and offers to revoke the link.
 */
export async function mindingLinks(
  workspace: Workspace,
  moves: { from?: string; to?: string }[],
  change: () => Promise<void>,
): Promise<void> {
  const { api, steps, session } = workspace;
  const isFilled = ({ path }: ShareInfo) => moves.some(({ to }) => to && isAtOrBelow(path, to));
  const isLeft = ({ path }: ShareInfo) => moves.some(({ from }) => from && isAtOrBelow(path, from));
  const all = session.facts.has.shares ? await api.shares() : [];
  const shares = all.filter((share) => share.follow && (isLeft(share) || isFilled(share)));
  if (shares.length === 0) return change();
  const revoked = new Set<string>();
  async function goOn(form: FormData, signal: AbortSignal) {
    for (const { id } of form.has('revoke') ? shares : []) {
      if (!revoked.has(id)) await steps.perform('Revoke a link', () => api.revokeShare(id), { signal });
      revoked.add(id);
    }
    if (!signal.aborted) await change();
  }
  workspace.show((close) => (
    <FormDialog title="This changes a shared link" verb="Go on" onSubmit={goOn} onClose={close}>
      {shares.map((share) => (
        <p key={share.id}>
          The link to <Name>{share.path}</Name>{' '}
          {isFilled(share)
            ? 'shows whatever has that name, so anyone who has it will see what you put there.'
            : 'does not move along. It will show whatever is next given that name.'}
        </p>
      ))}
      <label className="choice">
        <input type="checkbox" name="revoke" defaultChecked />
        <span>Revoke {shares.length > 1 ? 'these links' : 'the link'} first</span>
      </label>
    </FormDialog>
  ));
}
