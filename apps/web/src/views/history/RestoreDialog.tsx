import { useCallback } from 'react';
import { describe } from '../../files/edits.tsx';
import { formatCount, formatMoment, formatState } from '../../format.ts';
import { useVolume, useWorkspace } from '../../shell/workspace.ts';
import { FormDialog } from '../../ui/Dialog.tsx';
import { Name } from '../../ui/Name.tsx';
import { Await, Note } from '../../ui/states.tsx';
import { Paths } from '../layout.tsx';

export interface Restoration {
  moment: string;
  /** `from` is the path of that time, if it was another. */
  entries: { name: string; path: string; from?: string }[];
}

function Affected({ title, paths, open }: { title: string; paths: string[]; open?: boolean }) {
  if (paths.length === 0) return null;
  const counted = `${title}: ${formatCount(paths.length, 'item')}`;
  return <Paths title={counted} paths={paths} open={open} className="changes" atFirst={8} />;
}

/** Says what a restore would do before it does: to what, from when, and what goes. */
export default function RestoreDialog({ moment, entries, onClose }: Restoration & { onClose(): void }) {
  const { api, steps } = useWorkspace();
  const loaded = useVolume(
    useCallback(
      async (signal) => {
        const [states, plan] = await Promise.all([api.log(), api.restorePlan(moment, entries, signal)]);
        return { plan, state: states.find(({ name }) => name === moment) };
      },
      [api, moment, entries],
    ),
  );
  const what = entries[0].path === '/' ? 'the whole volume' : describe(entries);
  const items = entries.map(({ path, from = path }) => ({ path: from, target: path }));
  const { plan, state } = loaded.value ?? {};
  const shown = plan && [...plan.goes, ...plan.reverts];
  return (
    <FormDialog
      title={<Name>{`Restore ${what}?`}</Name>}
      verb="Restore"
      danger={loaded.value && plan?.goes.length !== 0}
      disabled={!loaded.value}
      onSubmit={(_, signal) =>
        steps.edit(
          `Restore ${what}`,
          { kind: 'restore', moment, items, onClash: 'replace', time: state?.time, shown },
          signal,
        )
      }
      onClose={onClose}
    >
      <Await loaded={loaded}>
        {() => (
          <>
            <p>
              Everything in it will be as in <Name>{formatState(moment)}</Name>
              {state?.kind === 'snapshot' && `, of ${formatMoment(state.time)}`}. What is there now stays in
              the history.
            </p>
            {plan ? (
              <>
                <Affected title="Newer, and will be removed" paths={plan.goes} open />
                <Affected title="Will be set back" paths={plan.reverts} />
                <Affected title="Will come back" paths={plan.returns} />
              </>
            ) : (
              <Note tone="warning">
                Part of it is damaged, so the newer files that will be removed cannot be listed.
              </Note>
            )}
          </>
        )}
      </Await>
    </FormDialog>
  );
}
