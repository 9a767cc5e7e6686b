import { Ban, Check, ChevronDown, ChevronUp, CircleAlert, Download, RotateCw, Upload, X } from 'lucide-react';
import { useState } from 'react';
import { describeError } from '../errors.ts';
import { formatBytes, formatCount, formatDuration } from '../format.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { IconButton } from '../ui/Button.tsx';
import { Name } from '../ui/Name.tsx';
import { useObservable } from '../ui/observable.ts';
import { isActive, type Transfer } from './queue.ts';

const END_ICONS = { done: Check, failed: CircleAlert, cancelled: Ban };

function statusOf({ state, job, done, total, step, startedAt, error }: Transfer): string {
  if (state === 'waiting') return 'Waiting';
  if (state === 'cancelled') return 'Cancelled';
  if (state === 'failed') return `Failed. ${describeError(error).message}`;
  if (state === 'done') return job.kind === 'upload' ? 'Uploaded' : 'Downloaded';
  if (step) return step;
  if (done === 0) return 'Starting…';
  const seconds = (performance.now() - startedAt) / 1000;
  const left = seconds > 2 ? ` · ${formatDuration((seconds * (total - done)) / done)} left` : '';
  return `${formatBytes(done)} of ${formatBytes(total)}${left}`;
}

function Row({ transfer, onRetry }: { transfer: Transfer; onRetry(): void }) {
  const { job, state, done, total, step, cancel } = transfer;
  const Direction = job.kind === 'upload' ? Upload : Download;
  const Icon = state === 'waiting' || state === 'running' ? Direction : END_ICONS[state];
  return (
    <li className={state}>
      <Icon />
      <div>
        <Name>{job.name}</Name>
        {state === 'running' && (
          <progress aria-label={job.name} max={total} value={done > 0 && !step ? done : undefined} />
        )}
        <small role={state === 'failed' ? 'alert' : undefined}>{statusOf(transfer)}</small>
      </div>
      {isActive(transfer) && <IconButton icon={X} label="Cancel" onClick={cancel} />}
      {state === 'failed' && <IconButton icon={RotateCw} label="Try again" onClick={onRetry} />}
    </li>
  );
}

export function TransferPanel() {
  const queue = useWorkspace().transfers;
  const transfers = useObservable(queue);
  const [open, setOpen] = useState(true);
  if (transfers.length === 0) return null;
  const active = transfers.filter(isActive).length;
  const failed = transfers.filter(({ state }) => state === 'failed').length;
  const outcome = failed > 0 ? `${formatCount(failed, 'transfer')} failed` : 'Transfers finished';
  return (
    <section className="transfers" aria-label="Transfers">
      <header>
        <h2 aria-live="polite">{active > 0 ? `${formatCount(active, 'transfer')} in progress` : outcome}</h2>
        <IconButton
          icon={open ? ChevronDown : ChevronUp}
          label={open ? 'Hide transfers' : 'Show transfers'}
          onClick={() => setOpen(!open)}
        />
        {active < transfers.length && (
          <IconButton icon={X} label="Clear finished transfers" onClick={() => queue.clearFinished()} />
        )}
      </header>
      {open && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the list scrolls, so the keyboard must reach it
        <ul tabIndex={0}>
          {transfers.map((transfer) => (
            <Row key={transfer.id} transfer={transfer} onRetry={() => queue.retry(transfer)} />
          ))}
        </ul>
      )}
    </section>
  );
}
