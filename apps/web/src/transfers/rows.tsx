import { Ban, Check, CircleAlert, Clock, Download, type LucideIcon, RotateCw, Upload, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { describeError } from '../errors.ts';
import { formatBytes, formatDuration } from '../format.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { objectOf, verbOf } from '../steps/labels.ts';
import type { Step } from '../steps/types.ts';
import { IconButton } from '../ui/Button.tsx';
import { Name } from '../ui/Name.tsx';
import { useObservable } from '../ui/observable.ts';
import type { Progress } from '../worker/types.ts';
import { Estimate } from './estimate.ts';
import type { Transfer } from './queue.ts';

const END_ICONS = { stored: Check, done: Check, failed: CircleAlert, cancelled: Ban };

interface RowProps {
  name: string;
  state: string;
  icon: LucideIcon;
  /** Shown in place of `status` while bytes are moving. */
  progress?: Progress;
  status: string;
  isAlert: boolean;
  children: ReactNode;
}

function Row({ name, state, icon: Icon, progress, status, isAlert, children }: RowProps) {
  const [estimate] = useState(() => new Estimate());
  const isMoving = progress && progress.done > 0 && !progress.step;
  const amounts = ({ done, total, secondsLeft = estimate.secondsLeft(done, total) }: Progress) =>
    `${formatBytes(done)} of ${formatBytes(total)}${secondsLeft ? ` · ${formatDuration(secondsLeft)} left` : ''}`;
  return (
    <li className={isAlert ? 'failed' : state}>
      <Icon />
      <div>
        <Name>{name}</Name>
        {progress && (
          <progress aria-label={name} max={progress.total} value={isMoving ? progress.done : undefined} />
        )}
        <small role={isAlert ? 'alert' : undefined}>{isMoving ? amounts(progress) : status}</small>
      </div>
      {children}
    </li>
  );
}

export function DownloadRow({ transfer }: { transfer: Transfer }) {
  const { transfers } = useWorkspace();
  const { job, state, step, error, cancel } = transfer;
  const statuses = { running: step ?? 'Starting…', done: 'Downloaded', cancelled: 'Cancelled' };
  return (
    <Row
      name={job.name}
      state={state}
      icon={state === 'running' ? Download : END_ICONS[state]}
      progress={state === 'running' ? transfer : undefined}
      status={state === 'failed' ? `Failed. ${describeError(error).message}` : statuses[state]}
      isAlert={state === 'failed'}
    >
      {state === 'running' && <IconButton icon={X} label="Cancel" onClick={cancel} />}
      {state === 'failed' && (
        <IconButton icon={RotateCw} label="Try again" onClick={() => transfers.retry(transfer)} />
      )}
    </Row>
  );
}

function statusOf({ label, state, phase, kept, remark, error }: Step, isHeldUp: boolean): string {
  const sentences = (...parts: (string | undefined)[]) =>
    parts.filter(Boolean).join('. ').replaceAll('.. ', '. ');
  const goOn = /^Upload [^“]+ photos$/.test(label)
    ? 'Add the same photos again: those that are stored are skipped.'
    : '';
  if (state === 'failed') return sentences('Failed', error, remark, goOn);
  if (state === 'cancelled') return remark?.startsWith('Skipped') ? remark : sentences('Cancelled', remark);
  if (state === 'stored')
    return sentences(
      verbOf(label) === 'Upload' ? (remark ?? 'Uploaded') : sentences('Stored', remark),
      error,
    );
  if (phase === 'cancelling')
    return isHeldUp ? 'Cancelling, once the store takes changes again' : 'Cancelling…';
  if (isHeldUp) return sentences('Not stored yet', kept ? 'Kept in this browser' : 'Keep this tab open');
  return { waiting: 'Waiting', working: 'Starting…', storing: 'Storing…' }[phase];
}

/** Whether steps are waiting for a store that fails or does not answer. */
export function useHeldUp(): boolean {
  const { steps, session } = useWorkspace();
  const waiting = useObservable(session.waiting);
  return useObservable(steps).problem !== undefined || waiting !== undefined;
}

export function StepRow({ step, whole, children }: { step: Step; whole?: boolean; children?: ReactNode }) {
  const { steps, report } = useWorkspace();
  const isHeldUp = useHeldUp();
  const { id, label, state, phase, progress, can } = step;
  const isUpload = verbOf(label) === 'Upload';
  const isMoving = state === 'pending' && phase !== 'cancelling' && !isHeldUp;
  return (
    <Row
      name={isUpload && !whole ? objectOf(label) : label}
      state={state}
      icon={state !== 'pending' ? END_ICONS[state] : isUpload && !isHeldUp ? Upload : Clock}
      progress={
        isMoving && progress
          ? { ...progress, step: progress.done < progress.total ? undefined : 'Storing…' }
          : undefined
      }
      status={statusOf(step, isHeldUp)}
      isAlert={state !== 'pending' && step.error !== undefined}
    >
      {can.cancel && <IconButton icon={X} label="Cancel" onClick={() => steps.cancel(id).catch(report)} />}
      {can.retry && <IconButton icon={RotateCw} label="Try again" onClick={() => steps.repeat(id)} />}
      {children}
    </Row>
  );
}
