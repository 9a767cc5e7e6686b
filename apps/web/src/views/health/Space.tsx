import type { SpaceReport, Status, StoreSpace } from '@ffs/core';
import { Recycle } from 'lucide-react';
import { type ReactNode, useCallback } from 'react';
import { formatBytes, formatCount, formatDay } from '../../format.ts';
import type { View } from '../../session/route.ts';
import { useVolume, useWorkspace } from '../../shell/workspace.ts';
import { Button } from '../../ui/Button.tsx';
import { useAttempt } from '../../ui/hooks.ts';
import { useObservable } from '../../ui/observable.ts';
import { Await, ErrorNote } from '../../ui/states.tsx';
import { Card } from '../layout.tsx';
import { freeAtOnce, freeUnusedSpace } from './freeing.tsx';
import { TaskStatus } from './TaskStatus.tsx';

function Limits({ storeImages, space }: { storeImages: Status['storeImages']; space: StoreSpace }) {
  const { totalBytes, freeBytes, maxImages } = space;
  const meter = (used: number, total: number, text: string) => (
    <label className="meter">
      <progress value={used} max={total} />
      {text}
    </label>
  );
  const sized = totalBytes !== undefined && freeBytes !== undefined;
  return (
    <>
      {sized &&
        meter(
          totalBytes - freeBytes,
          totalBytes,
          `${formatBytes(freeBytes)} free of ${formatBytes(totalBytes)}`,
        )}
      {maxImages !== undefined &&
        meter(
          storeImages,
          maxImages,
          `${formatCount(storeImages)} of ${formatCount(maxImages, 'image')} used`,
        )}
      {!sized && maxImages === undefined && <p className="lead">This store states no limit.</p>}
    </>
  );
}

function describeUnused({ freeableBytes, unusedFreeAt }: SpaceReport): string {
  if (unusedFreeAt === undefined) return 'Can be freed now.';
  const part =
    freeableBytes > 0 ? `${formatBytes(freeableBytes)} can be freed now, and the rest` : 'Can be freed';
  return `${part} from ${formatDay(unusedFreeAt)}. “Free unused space” starts that wait, and frees it afterwards.`;
}

function Usage({ usage }: { usage: SpaceReport }) {
  const workspace = useWorkspace();
  const { router, session } = workspace;
  const { running } = useObservable(workspace.upkeep);
  const { versionsKeptUntil, unusedFreeAt } = usage;
  const link = (text: string, onClick: () => void) => (
    <button type="button" className="link" onClick={onClick}>
      {text}
    </button>
  );
  const to = (view: View, text: string) => link(text, () => router.go({ view, path: '/' }));
  const parts: [term: string, bytes: number, detail: ReactNode][] = [
    ['Your files', usage.presentBytes, 'As they are now, after compression and deduplication.'],
    ['Snapshots', usage.snapshotBytes, <>Until you {to('history', 'delete them')}.</>],
    ['Links', usage.shareBytes, <>Until you {to('shares', 'revoke them')}.</>],
    [
      'Deleted files and older versions',
      usage.versionBytes,
      <>
        {versionsKeptUntil !== undefined && `Until ${formatDay(versionsKeptUntil)} at the latest. `}
        To free it sooner, {to('deleted', 'delete files for good')} or {to('settings', 'keep less history')}.
      </>,
    ],
    [
      'Unused',
      usage.unusedBytes,
      <>
        {describeUnused(usage)}{' '}
        {unusedFreeAt !== undefined &&
          session.facts.writable &&
          !running &&
          link('Free it without waiting', () => freeAtOnce(workspace))}
      </>,
    ],
    ['Redundancy and bookkeeping', usage.overheadBytes, ''],
  ];
  return (
    <dl className="usage">
      {parts.map(
        ([term, bytes, detail]) =>
          bytes > 0 && (
            <div key={term}>
              <dt>{term}</dt>
              <dd>{formatBytes(bytes)}</dd>
              {detail && <dd className="hint">{detail}</dd>}
            </div>
          ),
      )}
    </dl>
  );
}

/** What the store has left, what takes the rest, and when that will be free. */
export function Space({ storeImages }: { storeImages: number | undefined }) {
  const workspace = useWorkspace();
  const { api, session } = workspace;
  const { writable, has } = session.facts;
  const { running } = useObservable(workspace.upkeep);
  const space = useVolume(useCallback(() => api.space(), [api]));
  const usage = useVolume(useCallback(async (signal) => (has.upkeep ? api.usage(signal) : null), [api, has]));
  const { busy, error, attempt } = useAttempt();
  return (
    <Card title="Space">
      <Await loaded={space}>{(space) => <Limits storeImages={storeImages ?? 0} space={space} />}</Await>
      {usage.error ? (
        <ErrorNote error={usage.error} />
      ) : (
        <Await loaded={usage}>{(usage) => usage && <Usage usage={usage} />}</Await>
      )}
      {writable && has.upkeep && (
        <div className="buttons">
          <Button
            icon={Recycle}
            busy={busy}
            disabled={running !== undefined}
            onClick={() => attempt(() => freeUnusedSpace(workspace))}
          >
            Free unused space
          </Button>
        </div>
      )}
      <ErrorNote error={error} />
      <TaskStatus about="space" />
    </Card>
  );
}
