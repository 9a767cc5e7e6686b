import type { Redundancy } from '@ffs/core';
import { useCallback } from 'react';
import { formatBytes, formatCount, formatDate } from '../format.ts';
import { useVolume, useWorkspace } from '../shell/workspace.ts';
import { Name } from '../ui/Name.tsx';
import { NextStepOffer } from '../ui/NextStepOffer.tsx';
import { Await, Note } from '../ui/states.tsx';
import { Checks } from './health/Checks.tsx';
import { Conflicts } from './health/Conflicts.tsx';
import { Space } from './health/Space.tsx';
import { ThisMachine } from './health/ThisMachine.tsx';
import { Page } from './layout.tsx';

function describeRedundancy(redundancy: Redundancy | undefined): [string, string] {
  if (!redundancy?.parity) return ['None', 'A lost image loses files'];
  const { data, parity } = redundancy;
  return [`${data}+${parity}`, `Any ${parity} in ${data + parity} images may be lost`];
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
      <ThisMachine />
    </Page>
  );
}
