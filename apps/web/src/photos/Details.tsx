import { type ReactNode, useCallback } from 'react';
import { kindOf } from '../files/kinds.ts';
import { topName } from '../files/opening.ts';
import { formatBytes, formatMoment } from '../format.ts';
import { parentOf } from '../paths.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { useLoad } from '../ui/hooks.ts';
import { Name } from '../ui/Name.tsx';
import type { Entry } from '../worker/types.ts';
import { clockOf } from './dates.ts';

const clock = new Intl.DateTimeFormat(undefined, {
  dateStyle: 'medium',
  timeStyle: 'short',
  timeZone: 'UTC',
});

function zoneOf(minutes: number | undefined): string {
  if (minutes === undefined) return '';
  const offset = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
  return minutes === 0 ? ' UTC' : ` UTC${minutes < 0 ? '−' : '+'}${offset}`;
}

export function Details({ entry }: { entry: Entry }) {
  const workspace = useWorkspace();
  const { api, router } = workspace;
  const { name, path, size, mtime, media } = entry;
  const { value } = useLoad(
    useCallback(async () => (kindOf(entry) === 'image' ? api.cameraOf(entry) : undefined), [api, entry]),
  );
  const folder = parentOf(path);
  const facts: Record<string, ReactNode> = {
    Name: <Name>{name}</Name>,
    ...(media && media.taken !== mtime
      ? { Taken: clock.format(clockOf(media)) + zoneOf(media.utcOffset) }
      : { Modified: formatMoment(mtime) }),
    Size: [media?.width && `${media.width} × ${media.height}`, formatBytes(size)].filter(Boolean).join(' · '),
    Camera: value?.camera && <Name>{value.camera}</Name>,
    Exposure: value?.exposure,
    Folder: (
      <button type="button" className="link" onClick={() => router.go({ view: 'files', path: folder })}>
        <Name>{folder === '/' ? topName(workspace) : folder}</Name>
      </button>
    ),
  };
  return (
    <aside className="photo-details" aria-label="Details">
      <dl>
        {Object.entries(facts).map(
          ([term, fact]) =>
            fact && (
              <div key={term}>
                <dt>{term}</dt>
                <dd>{fact}</dd>
              </div>
            ),
        )}
      </dl>
    </aside>
  );
}
