import { Cloud, FolderOpen } from 'lucide-react';
import type { Vault } from '../session/session.ts';
import type { Target } from '../session/target.ts';
import { Button } from '../ui/Button.tsx';
import { useOverdue } from '../ui/hooks.ts';
import { Name } from '../ui/Name.tsx';
import { useObservable } from '../ui/observable.ts';
import { Note } from '../ui/states.tsx';
import type { Step } from '../worker/gate.ts';

const STEPS: Record<Step, string> = {
  connecting: 'Connecting…',
  listing: 'Finding the images…',
  deriving: 'Deriving the key…',
  opening: 'Opening…',
};

export function StoreChip({ target: { source, label } }: { target: Target }) {
  return (
    <p className="store-chip">
      {source.kind.endsWith('folder') ? <FolderOpen /> : <Cloud />}
      <Name>{label}</Name>
    </p>
  );
}

/** The submit button, which tells how far the vault has got and why it may take long. */
export function Submit({ vault, busy, children }: { vault: Vault; busy: boolean; children: string }) {
  const step = useObservable(vault.step);
  const reason = useObservable(vault.waiting);
  const isSilent = useOverdue(busy && (step ?? 'connecting') === 'connecting');
  const waiting = reason ?? (isSilent ? 'The store is not answering.' : undefined);
  return (
    <>
      {busy && waiting && (
        // An installed app has no button of the browser's for this.
        <Note tone="warning" action={<Button onClick={() => location.reload()}>Reload</Button>}>
          {waiting}
        </Note>
      )}
      {typeof WebAssembly === 'undefined' && (
        <Note tone="warning">
          This browser has WebAssembly turned off, so deriving the key may take a few minutes.
        </Note>
      )}
      <Button type="submit" tone="primary" busy={busy} aria-live="polite">
        {busy ? STEPS[step ?? 'connecting'] : children}
      </Button>
    </>
  );
}
