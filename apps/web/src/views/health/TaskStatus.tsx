import { useEffect, useRef } from 'react';
import type { Subject } from '../../shell/upkeep-state.ts';
import { useWorkspace } from '../../shell/workspace.ts';
import { Button } from '../../ui/Button.tsx';
import { Name } from '../../ui/Name.tsx';
import { NextStepOffer } from '../../ui/NextStepOffer.tsx';
import { useObservable } from '../../ui/observable.ts';
import { ErrorNote, Note } from '../../ui/states.tsx';
import { List } from '../layout.tsx';

export function Details({ details = [] }: { details?: string[] }) {
  if (details.length === 0) return null;
  return (
    <List values={[...new Set(details)]} className="changes" atFirst={10}>
      {(detail) => (
        <li key={detail}>
          <Name>{detail}</Name>
        </li>
      )}
    </List>
  );
}

/** The task that is running, or how the last one ended, if it is about this subject. */
export function TaskStatus({ about }: { about: Subject }) {
  const workspace = useWorkspace();
  const { running, outcome, error, subject } = useObservable(workspace.upkeep);
  const ref = useRef<HTMLDivElement>(null);
  const shown = subject === about && (running?.title ?? outcome ?? error);
  useEffect(() => {
    if (shown) ref.current?.scrollIntoView({ block: 'nearest' });
  }, [shown]);

  if (!shown) return null;
  const progress = running?.progress;
  return (
    <div ref={ref} className="stack">
      {running && (
        <div className="buttons">
          <label className="meter">
            <progress value={progress?.total ? progress.done : undefined} max={progress?.total} />
            {running.title}: {progress?.step ?? 'starting…'}
          </label>
          <Button onClick={running.stop}>Stop</Button>
        </div>
      )}
      <ErrorNote error={error} />
      {outcome && (
        <Note tone={outcome.tone}>
          {outcome.text}
          <NextStepOffer next={outcome.next} />
        </Note>
      )}
      <Details details={outcome?.details} />
    </div>
  );
}
