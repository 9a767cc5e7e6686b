import { X } from 'lucide-react';
import { useEffect, useState } from 'react';
import { asDone, asOngoing } from '../steps/labels.ts';
import type { Step } from '../steps/types.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { isTyping, useWindowEvent } from '../ui/hooks.ts';
import { Name } from '../ui/Name.tsx';
import { NextStepOffer } from '../ui/NextStepOffer.tsx';
import { useObservable } from '../ui/observable.ts';
import { useWorkspace } from './workspace.ts';

const SHOWN_MS = 5000;
const WITH_BUTTON_MS = 30_000;

function toastFor({ label, state, phase, remark, error }: Step) {
  const texts = {
    pending: `${phase === 'cancelling' ? `Cancelling: ${label}` : asOngoing(label)}…`,
    stored: asDone(label),
    failed: `Failed: ${label}`,
    cancelled: `Not done: ${label}`,
  };
  const details = state === 'pending' ? [] : [remark, error].filter(Boolean);
  return { text: [texts[state], ...details].join('. '), failed: error !== undefined };
}

export function ToastBar() {
  const { toast: slot, steps, report, session } = useWorkspace();
  const shown = useObservable(slot);
  const all = useObservable(steps).steps;
  const step = shown && 'step' in shown ? all.find(({ id }) => id === shown.step) : undefined;
  const toast = shown && 'text' in shown ? shown : step && toastFor(step);
  const [held, setHeld] = useState<unknown>();
  const stays = toast?.failed || step?.state === 'pending' || held === shown;
  const mayUndo = step?.can.undo;
  const hasButton = mayUndo || (toast && 'next' in toast && toast.next !== undefined);
  useEffect(() => {
    if (!shown || stays) return;
    const timer = setTimeout(() => slot.set(undefined), hasButton ? WITH_BUTTON_MS : SHOWN_MS);
    return () => clearTimeout(timer);
  }, [slot, shown, stays, hasButton]);

  const undo = (which?: string) =>
    steps.undo(which).then((isUndone) => isUndone || slot.set({ text: 'There is nothing to undo.' }), report);
  useWindowEvent('keydown', (event) => {
    const isUndo = event.key === 'z' && (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.repeat;
    if (!isUndo || !session.facts.writable || isTyping(event)) return;
    // The browser would also undo the last typing, and so bring back a search that was cleared.
    event.preventDefault();
    undo();
  });

  return (
    <div role="status" onPointerEnter={() => setHeld(shown)} onPointerLeave={() => setHeld(undefined)}>
      {toast && (
        <div className={`toast ${toast.failed ? 'failed' : ''}`}>
          <Name>{toast.text}</Name>
          {'next' in toast && <NextStepOffer next={toast.next} />}
          {mayUndo && (
            <Button tone="quiet" onClick={() => undo(step.id)}>
              Undo
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => slot.set(undefined)} />
        </div>
      )}
    </div>
  );
}
