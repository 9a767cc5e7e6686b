import { X } from 'lucide-react';
import { createContext, type ReactNode, useContext, useId, useLayoutEffect, useRef, useState } from 'react';
import { Button, IconButton } from './Button.tsx';
import { useAttempt } from './hooks.ts';
import { ErrorNote } from './states.tsx';

/** Shows a `<dialog>` as modal for as long as it is mounted. Closing it gives the focus back. */
export function useModal() {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('[data-first]')?.focus();
    return () => dialog?.close();
  }, []);
  return ref;
}

/** Shown at the end of every dialog within. */
export const DialogNotice = createContext<ReactNode>(null);

export interface DialogProps {
  title: ReactNode;
  onClose(): void;
  children?: ReactNode;
}

export function Dialog({ title, onClose, children }: DialogProps) {
  const titleId = useId();
  return (
    <dialog ref={useModal()} className="dialog" aria-labelledby={titleId} onClose={onClose}>
      <header>
        <h2 id={titleId}>{title}</h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </header>
      {children}
      {useContext(DialogNotice)}
    </dialog>
  );
}

interface FormDialogProps extends DialogProps {
  verb: string;
  danger?: boolean;
  disabled?: boolean;
  /** The dialog closes when this resolves, and shows the error if it does not. Closing it sooner aborts `signal`. */
  onSubmit(form: FormData, signal: AbortSignal): Promise<unknown>;
}

export function FormDialog({ verb, danger, disabled, onSubmit, children, ...dialog }: FormDialogProps) {
  const { busy, error, submitting } = useAttempt();
  const [cancelled] = useState(() => new AbortController());
  function cancel() {
    cancelled.abort();
    dialog.onClose();
  }
  return (
    <Dialog {...dialog} onClose={cancel}>
      <form
        className="stack"
        onSubmit={submitting((form) => onSubmit(form, cancelled.signal).then(dialog.onClose))}
      >
        {children}
        <ErrorNote error={error} />
        <footer>
          <Button onClick={cancel}>Cancel</Button>
          <Button type="submit" tone={danger ? 'danger' : 'primary'} busy={busy} disabled={disabled}>
            {verb}
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
