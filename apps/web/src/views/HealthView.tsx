import type { Redundancy, Status, StoreSpace } from '@ffs/core';
import { HardDrive } from 'lucide-react';
import { useCallback } from 'react';
import { formatBytes, formatCount, formatDate } from '../format.ts';
import { useMounts } from '../shell/mounts.ts';
import { useVolume, useWorkspace } from '../shell/workspace.ts';
import { Name } from '../ui/Name.tsx';
import { Await, Note } from '../ui/states.tsx';
import { Conflicts } from './Conflicts.tsx';
import { Card, Item, Page } from './layout.tsx';
import { Upkeep } from './Upkeep.tsx';

function describeRedundancy(redundancy: Redundancy | undefined): [string, string] {
  if (!redundancy?.parity) return ['None', 'A lost image loses files'];
  const { data, parity } = redundancy;
  return [`${data}+${parity}`, `Any ${parity} in ${data + parity} images may be lost`];
}

function Space({
  status,
  space: { totalBytes, freeBytes, maxImages },
}: {
  status: Status;
  space: StoreSpace;
}) {
  const meter = (used: number, total: number, text: string) => (
    <label className="meter">
      <progress value={used} max={total} />
      {text}
    </label>
  );
  const sized = totalBytes !== undefined && freeBytes !== undefined;
  return (
    <Card title="Space">
      {sized &&
        meter(
          totalBytes - freeBytes,
          totalBytes,
          `${formatBytes(freeBytes)} free of ${formatBytes(totalBytes)}`,
        )}
      {maxImages !== undefined &&
        meter(
          status.storeImages,
          maxImages,
          `${formatCount(status.storeImages)} of ${formatCount(maxImages, 'image')} used`,
        )}
      {!sized && maxImages === undefined && <p className="lead">This store states no limit.</p>}
    </Card>
  );
}

function Mounts() {
  const mounts = useMounts();
  if (mounts.length === 0) return null;
  return (
    <Card title="Mounts" lead="On the computer that runs ffs serve.">
      <ul className="items">
        {mounts.map(({ mountPoint, store, pendingBytes, failure }) => (
          <Item
            key={mountPoint}
            icon={HardDrive}
            title={<Name>{mountPoint}</Name>}
            detail={<Name>{[store, failure].filter(Boolean).join(' · ')}</Name>}
          >
            <span className={`badge ${failure ? 'removed' : pendingBytes > 0 ? 'changed' : 'added'}`}>
              {pendingBytes > 0 ? `${formatBytes(pendingBytes)} to upload` : 'Up to date'}
            </span>
          </Item>
        ))}
      </ul>
    </Card>
  );
}

export function HealthView() {
  const { api, session } = useWorkspace();
  const loaded = useVolume(
    useCallback(() => Promise.all([api.status(), api.space(), api.settings()]), [api]),
  );
  return (
    <Page title="Health" lead={<Name>{session.facts.address}</Name>}>
      <Await loaded={loaded}>
        {([status, space, settings]) => {
          const figures = {
            Files: [
              formatBytes(status.logicalBytes),
              `${formatCount(status.files, 'file')}, ${formatCount(status.directories, 'folder')}`,
            ],
            Stored: [formatBytes(status.storedBytes), `In ${formatCount(status.images, 'image')}`],
            Redundancy: describeRedundancy(settings?.redundancy),
            'Last change': [formatDate(status.time), ''],
          };
          return (
            <>
              <dl className="figures">
                {Object.entries(figures).map(([term, [figure, detail]]) => (
                  <div key={term}>
                    <dt>{term}</dt>
                    <dd>
                      <strong>{figure}</strong>
                      <small>{detail}</small>
                    </dd>
                  </div>
                ))}
              </dl>
              {status.warnings.map((warning) => (
                <Note key={warning} tone="warning">
                  {warning}
                </Note>
              ))}
              <Conflicts paths={status.conflicts} />
              <Space status={status} space={space} />
            </>
          );
        }}
      </Await>
      <Mounts />
      <Upkeep />
    </Page>
  );
}
