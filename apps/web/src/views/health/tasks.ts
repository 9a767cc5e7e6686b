import type { Leftover } from '@ffs/core';
import { describeError } from '../../errors.ts';
import type { Outcome, Subject, UpkeepState } from '../../shell/upkeep-state.ts';
import type { Workspace } from '../../shell/workspace.ts';
import type { Collection, Losses } from '../../worker/manage.ts';
import type { Progress } from '../../worker/types.ts';
import { checked, collected, repaired } from './outcomes.ts';

type Task = (onProgress: (progress: Progress) => void, signal: AbortSignal) => Promise<Outcome>;

async function start(workspace: Workspace, subject: Subject, title: string, task: Task): Promise<void> {
  const { upkeep, router, toast } = workspace;
  if (upkeep.get().running) return;
  const controller = new AbortController();
  const running = { title, stop: () => controller.abort() };
  let isOver = false;
  // Progress comes by a port of its own, and so may arrive after the result.
  const onProgress = (progress: Progress) =>
    isOver || upkeep.set({ subject, running: { ...running, progress } });
  upkeep.set({ subject, running });
  const stopped: Outcome = { tone: 'warning', text: `${title} was stopped before its end.` };
  const result: UpkeepState = await workspace
    .hold(() => task(onProgress, controller.signal))
    .then(
      (outcome) => ({ outcome }),
      (error) => (controller.signal.aborted ? { outcome: stopped } : { error }),
    );
  isOver = true;
  upkeep.set({ subject, ...result });
  workspace.changed();
  await workspace.checkHalt();
  if (router.get().view === 'health') return;
  const { outcome, error } = result;
  if (outcome?.tone === 'good' && outcome.isRoutine) return;
  const { message, next } = outcome ? { message: outcome.text, next: outcome.next } : describeError(error);
  toast.set({ text: `${title}: ${message}`, failed: outcome?.tone !== 'good', next });
}

export function check(workspace: Workspace, readData: boolean): Promise<void> {
  return start(workspace, 'damage', readData ? 'Full check' : 'Quick check', async (...task) =>
    checked(await workspace.api.check(readData, ...task), workspace.session.facts.has.upkeep),
  );
}

export function repair(workspace: Workspace, givenUp?: Losses): Promise<void> {
  return start(workspace, 'damage', 'Repair', async (...task) =>
    repaired(await workspace.api.repair(givenUp, ...task), givenUp !== undefined),
  );
}

interface Collecting {
  isRoutine?: boolean;
  /** Is told if something that was to be deleted for good has stayed. */
  onLeftovers?(leftovers: Leftover[]): void;
}

export function collect(
  workspace: Workspace,
  options: Collection,
  { isRoutine, onLeftovers }: Collecting = {},
) {
  const { api } = workspace;
  const title = options.deleteForGood ? 'Deleting for good' : 'Freeing space';
  return start(workspace, 'space', title, async (onProgress, signal) => {
    const report = await api.collect(options, onProgress, signal);
    if (report?.leftovers?.length) onLeftovers?.(report.leftovers);
    // Changes that found the store full may fit now.
    api.retry();
    const kept = report?.imagesDeleted && !isRoutine ? await api.keepsDeleted() : undefined;
    return { ...collected(report, await api.usage(signal), kept), isRoutine };
  });
}
