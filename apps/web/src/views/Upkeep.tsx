import type { CheckReport, CollectReport, RepairReport } from '@ffs/core';
import { Recycle, ScanSearch, ShieldCheck, Wrench } from 'lucide-react';
import { useEffect, useState } from 'react';
import { formatBytes, formatCount } from '../format.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { Name } from '../ui/Name.tsx';
import { ErrorNote, Note } from '../ui/states.tsx';
import type { Progress } from '../worker/types.ts';
import { Card, List } from './layout.tsx';

interface Outcome {
  tone: 'good' | 'warning' | 'error';
  text: string;
  details: string[];
}

type Task = (onProgress: (progress: Progress) => void, signal: AbortSignal) => Promise<Outcome>;

const lost = (files: CheckReport['lostFiles']) =>
  files.map(({ path, at }) => `Cannot be read: ${path}${at ? ` (in ${at})` : ''}`);

function checked({ ok, images, bytesRead, badImages, lostFiles, problems }: CheckReport): Outcome {
  const details = [...lost(lostFiles), ...problems];
  if (ok)
    return {
      tone: 'good',
      text: `No damage found in ${formatCount(images, 'image')} (${formatBytes(bytesRead)} read).`,
      details,
    };
  const damage =
    badImages.length > 0
      ? `Missing or corrupt: ${formatCount(badImages.length, 'image')}.`
      : 'There are problems.';
  if (lostFiles.length > 0) return { tone: 'error', text: `${damage} Some files cannot be read.`, details };
  return {
    tone: 'warning',
    text: `${damage} Every file can still be read; a repair makes the volume whole again.`,
    details,
  };
}

function repaired({ rebuiltImages, protectedImages, salvaged, lostFiles, problems }: RepairReport): Outcome {
  return {
    tone: lostFiles.length + problems.length > 0 ? 'error' : 'good',
    text: `Rebuilt ${formatCount(rebuiltImages, 'image')}${protectedImages > 0 ? `, and protected ${formatCount(protectedImages)} more` : ''}.`,
    details: [
      ...lost(lostFiles),
      ...salvaged.map(({ path, from }) => `Taken from ${from}: ${path}`),
      ...problems,
    ],
  };
}

function collected(report: CollectReport | undefined): Outcome {
  const waiting = report?.waitingBytes
    ? ` Another ${formatBytes(report.waitingBytes)} can go once the grace period is over.`
    : '';
  return { tone: 'good', text: `Freed ${formatBytes(report?.freedBytes ?? 0)}.${waiting}`, details: [] };
}

/** Checking, repairing and collecting. Leaving the view cancels the one that is running. */
export function Upkeep() {
  const workspace = useWorkspace();
  const { api, session } = workspace;
  const [running, setRunning] = useState<AbortController>();
  const [progress, setProgress] = useState<Progress>();
  const [result, setResult] = useState<{ outcome?: Outcome; error?: unknown }>({});
  useEffect(() => () => running?.abort(), [running]);

  const start = (task: Task) => async () => {
    const controller = new AbortController();
    setRunning(controller);
    setProgress(undefined);
    setResult({});
    try {
      setResult({ outcome: await workspace.hold(() => task(setProgress, controller.signal)) });
    } catch (error) {
      if (!controller.signal.aborted) setResult({ error });
    }
    setRunning(undefined);
    workspace.changed();
  };

  const { outcome, error } = result;
  return (
    <Card
      title="Checks"
      lead="A quick check makes sure that every image is there. A full check downloads and verifies every byte."
    >
      {running ? (
        <div className="buttons">
          <label className="meter">
            <progress value={progress?.total ? progress.done : undefined} max={progress?.total} />
            {progress?.step ?? 'Starting…'}
          </label>
          <Button onClick={() => running.abort()}>Stop</Button>
        </div>
      ) : (
        <div className="buttons">
          <Button icon={ShieldCheck} onClick={start((...task) => api.check(false, ...task).then(checked))}>
            Quick check
          </Button>
          <Button icon={ScanSearch} onClick={start((...task) => api.check(true, ...task).then(checked))}>
            Full check
          </Button>
          {session.facts.writable && session.facts.has.upkeep && (
            <>
              <Button icon={Wrench} onClick={start((...task) => api.repair(...task).then(repaired))}>
                Repair
              </Button>
              <Button icon={Recycle} onClick={start((...task) => api.collect(...task).then(collected))}>
                Free unused space
              </Button>
            </>
          )}
        </div>
      )}
      <ErrorNote error={error} />
      {outcome && <Note tone={outcome.tone}>{outcome.text}</Note>}
      {outcome && outcome.details.length > 0 && (
        <List values={[...new Set(outcome.details)]} className="changes">
          {(detail) => (
            <li key={detail}>
              <Name>{detail}</Name>
            </li>
          )}
        </List>
      )}
    </Card>
  );
}
