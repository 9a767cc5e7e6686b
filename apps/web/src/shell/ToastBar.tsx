import { X } from 'lucide-react';
import { useEffect, useState } from 'react';
import { Button, IconButton } from '../ui/Button.tsx';
import { isTyping, useWindowEvent } from '../ui/hooks.ts';
import { Name } from '../ui/Name.tsx';
import { useObservable } from '../ui/observable.ts';
import { useWorkspace } from './workspace.ts';

const SHOWN_MS = 5000;
const UNDO_MS = 30_000;

export function ToastBar() {
  const slot = useWorkspace().toast;
  const toast = useObservable(slot);
  const [held, setHeld] = useState<unknown>();
  useEffect(() => {
    if (!toast || toast.failed || held === toast) return;
    const timer = setTimeout(() => slot.set(undefined), toast.undo ? UNDO_MS : SHOWN_MS);
    return () => clearTimeout(timer);
  }, [slot, toast, held]);

  function undo() {
    slot.set(undefined);
    toast?.undo?.();
  }
  useWindowEvent('keydown', (event) => {
    if (event.key === 'z' && (event.ctrlKey || event.metaKey) && toast?.undo && !isTyping(event)) undo();
  });

  return (
    <div role="status" onPointerEnter={() => setHeld(toast)} onPointerLeave={() => setHeld(undefined)}>
      {toast && (
        <div className={`toast ${toast.failed ? 'failed' : ''}`}>
          <Name>{toast.text}</Name>
          {toast.undo && (
            <Button tone="quiet" onClick={undo}>
              Undo
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => slot.set(undefined)} />
        </div>
      )}
    </div>
  );
}
