import type { Standing } from '@ffs/core';
import { FolderSync, HardDrive } from 'lucide-react';
import { Fragment } from 'react';
import { formatBytes, formatCount, formatMoment } from '../../format.ts';
import { useMachine, useMounts } from '../../shell/mounts.ts';
import { Name } from '../../ui/Name.tsx';
import { Note } from '../../ui/states.tsx';
import { Card, Item, Paths } from '../layout.tsx';

const LEAD = 'On the computer that runs ffs serve.';

const contactOf = ({ lastContact }: Partial<Standing> = {}) =>
  lastContact !== undefined && `Last contact: ${formatMoment(lastContact)}`;
const joined = (...parts: (string | false | undefined)[]) => <Name>{parts.filter(Boolean).join(' · ')}</Name>;

function Badge({ failure, waits }: { failure: string | undefined; waits: string | false }) {
  return (
    <span className={`badge ${failure ? 'removed' : waits ? 'changed' : 'added'}`}>
      {waits || (failure ? 'Not in step' : 'Up to date')}
    </span>
  );
}

function PathsRow({ title, paths }: { title: string; paths: string[] }) {
  if (paths.length === 0) return null;
  return (
    <li>
      <Paths title={title} paths={paths} open className="stack" atFirst={10} />
    </li>
  );
}

function Waiting({ standing }: { standing: Standing | undefined }) {
  return (
    standing && (
      <PathsRow title={`Waiting: ${formatCount(standing.waitingCount, 'change')}`} paths={standing.waiting} />
    )
  );
}

/** What waits for the store in the mounts and synced folders of the machine that runs `ffs serve`. */
export function ThisMachine() {
  const mounts = useMounts();
  const { mounts: standings, folders, leftBytes } = useMachine();
  return (
    <>
      {(mounts.length > 0 || leftBytes > 0) && (
        <Card title="Mounts" lead={LEAD}>
          {leftBytes > 0 && (
            <Note tone="warning">
              A mount that has ended left {formatBytes(leftBytes)} there. Mount again or run ffs sync to
              upload it.
            </Note>
          )}
          <ul className="items">
            {mounts.map(({ mountPoint, store, pendingBytes, failure }) => {
              const standing = standings.find((one) => one.mountPoint === mountPoint);
              return (
                <Fragment key={mountPoint}>
                  <Item
                    icon={HardDrive}
                    title={<Name>{mountPoint}</Name>}
                    detail={joined(store, contactOf(standing), failure)}
                  >
                    <Badge
                      failure={failure}
                      waits={pendingBytes > 0 && `${formatBytes(pendingBytes)} to upload`}
                    />
                  </Item>
                  <Waiting standing={standing} />
                </Fragment>
              );
            })}
          </ul>
        </Card>
      )}
      {folders.length > 0 && (
        <Card title="Synced folders" lead={LEAD}>
          <ul className="items">
            {folders.map((record) => {
              const { folder, path, checkedAt, waitingCount, conflicts, failure } = record;
              return (
                <Fragment key={folder}>
                  <Item
                    icon={FolderSync}
                    title={<Name>{folder}</Name>}
                    detail={joined(
                      path,
                      `Last ${failure ? 'try' : 'sync'}: ${formatMoment(checkedAt)}`,
                      contactOf(record),
                      failure,
                    )}
                  >
                    <Badge
                      failure={failure}
                      waits={
                        waitingCount > 0
                          ? `${formatCount(waitingCount)} waiting`
                          : !!record.mayHideEdits && 'Edits may wait'
                      }
                    />
                  </Item>
                  <Waiting standing={record} />
                  <PathsRow title={formatCount(conflicts.length, 'conflict')} paths={conflicts} />
                </Fragment>
              );
            })}
          </ul>
        </Card>
      )}
    </>
  );
}
