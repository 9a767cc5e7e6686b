import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { useState } from 'react';
import { formatCount } from '../format.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { isPending } from '../steps/steps.ts';
import { IconButton } from '../ui/Button.tsx';
import { useObservable } from '../ui/observable.ts';
import { isActive } from './queue.ts';
import { DownloadRow, StepRow, useHeldUp } from './rows.tsx';

const SMALL_SCREEN = '(width < 720px) and (height < 700px), (height < 500px)';

/** In whole or in part. */
export const hasFailed = ({ state, error }: { state: string; error?: unknown }) =>
  error !== undefined && state !== 'cancelled';

export function TransferPanel() {
  const workspace = useWorkspace();
  const downloads = useObservable(workspace.transfers);
  const isHeldUp = useHeldUp();
  const [chosen, setOpen] = useState<boolean>();
  // On a small screen the banner and the list together would cover every file.
  const open = chosen ?? !(isHeldUp && matchMedia(SMALL_SCREEN).matches);
  const steps = workspace.steps.listed;
  const all = [...steps, ...downloads];
  if (all.length === 0) return null;
  const pending = steps.filter(isPending).length;
  const active = pending + downloads.filter(isActive).length;
  const failed = all.filter(hasFailed).length;

  function heading(): string {
    if (isHeldUp && pending > 0) return `${formatCount(pending, 'change')} waiting`;
    if (active > 0) return `${formatCount(active, 'transfer')} in progress`;
    return failed > 0 ? `${formatCount(failed, 'transfer')} failed` : 'Transfers finished';
  }
  function clear() {
    workspace.transfers.clearFinished();
    workspace.steps.unlist((step) => !isPending(step));
  }

  return (
    <section className="transfers" aria-label="Transfers">
      <header>
        <h2 aria-live="polite">{heading()}</h2>
        <IconButton
          icon={open ? ChevronDown : ChevronUp}
          label={open ? 'Hide transfers' : 'Show transfers'}
          onClick={() => setOpen(!open)}
        />
        {active < all.length && <IconButton icon={X} label="Clear finished transfers" onClick={clear} />}
      </header>
      {open && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the list scrolls, so the keyboard must reach it
        <ul className="progress-list" tabIndex={0}>
          {downloads.map((transfer) => (
            <DownloadRow key={transfer.id} transfer={transfer} />
          ))}
          {steps.map((step) => (
            <StepRow key={step.id} step={step} />
          ))}
        </ul>
      )}
    </section>
  );
}
