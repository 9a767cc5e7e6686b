import type { Redundancy } from '@ffs/core';
import { HardDrive } from 'lucide-react';
import { useCallback } from 'react';
import { formatBytes, formatCount, formatDate } from '../format.ts';
import { useMounts } from '../shell/mounts.ts';
import { useVolume, useWorkspace } from '../shell/workspace.ts';
import { Name } from '../ui/Name.tsx';
import { NextStepOffer } from '../ui/NextStepOffer.tsx';
import { Await, Note } from '../ui/states.tsx';
import { Checks } from './health/Checks.tsx';
import { Conflicts } from './health/Conflicts.tsx';
import { Space } from './health/Space.tsx';
import { Card, Item, Page } from './layout.tsx';

function describeRedundancy(redundancy: Redundancy | undefined): [string, string] {
  if (!redundancy?.parity) return ['None', 'A lost image loses files'];
  const { data, parity } = redundancy;
  return [`${data}+${parity}`, `Any ${parity} in ${data + parity} images may be lost`];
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
  const { has } = session.facts;
  const loaded = useVolume(
    useCallback(() => Promise.all([api.status(), has.upkeep ? api.settings() : undefined]), [api, has]),
  );
  return (
    <Page title="Health" lead={<Name>{session.facts.address}</Name>}>
      <Await loaded={loaded}>
        {([status, settings]) => {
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
              {status.warnings.length > 0 && (
                <Note tone="warning">
                  {status.warnings.join(' ')}
                  <NextStepOffer next={status.next} />
                </Note>
              )}
              <Conflicts paths={status.conflicts} />
            </>
          );
        }}
      </Await>
      <Checks />
      <Space storeImages={loaded.value?.[0].storeImages} />
      <Mounts />
    </Page>
  );
}
