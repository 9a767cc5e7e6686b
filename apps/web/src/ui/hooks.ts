import { type FormEvent, useCallback, useEffect, useLayoutEffect, useRef, useState } from 'react';

export interface Loaded<Value> {
  /** Undefined until the first load ends. */
  value: Value | undefined;
  error: unknown;
  reload(): void;
}

/**
 * Runs `load`, which must be memoised, whenever it or `revision` changes. For a new revision the old value
 * stays until the new one is there. The signal aborts once the value is no longer wanted.
 */
export function useLoad<Value>(load: (signal: AbortSignal) => Promise<Value>, revision = 0): Loaded<Value> {
  const [outcome, setOutcome] = useState<{ load: unknown; round: number; value?: Value; error?: unknown }>();
  const [attempts, setAttempts] = useState(0);
  const round = revision + attempts;
  useEffect(() => {
    const controller = new AbortController();
    const settle = (result: { value?: Value; error?: unknown }) => {
      if (!controller.signal.aborted) setOutcome({ load, round, ...result });
    };
    load(controller.signal).then(
      (value) => settle({ value }),
      (error) => settle({ error }),
    );
    return () => controller.abort();
  }, [load, round]);
  const current = outcome?.load === load ? outcome : undefined;
  return {
    value: current?.value,
    error: current?.round === round ? current.error : undefined,
    reload: useCallback(() => setAttempts((count) => count + 1), []),
  };
}

/** For a button or form: whether its work is under way, and how it last failed. */
export function useAttempt() {
  const [state, setState] = useState<{ busy: boolean; error?: unknown }>({ busy: false });
  const attempt = async (work: () => Promise<unknown>) => {
    if (state.busy) return;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error });
    }
  };
  const submitting = (work: (form: FormData) => Promise<unknown>) => (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    attempt(() => work(new FormData(event.currentTarget)));
  };
  return { ...state, attempt, submitting };
}

/** Listens on the window, with the newest `listener` from the moment that its page shows. */
export function useWindowEvent<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
): void {
  const newest = useRef(listener);
  useLayoutEffect(() => {
    newest.current = listener;
  });
  useLayoutEffect(() => {
    const forward = (event: WindowEventMap[Type]) => newest.current(event);
    window.addEventListener(type, forward);
    return () => window.removeEventListener(type, forward);
  }, [type]);
}

/** Whether a key press belongs to a field or a dialog, and so is no shortcut. */
export function isTyping({ target }: KeyboardEvent): boolean {
  // A dialog loses the focus when the button that had it goes away.
  if (document.querySelector('dialog[open]')) return true;
  return target instanceof Element && target.matches('input:not([type=checkbox]), textarea, select');
}

export function focusOnMount(element: HTMLElement | null): void {
  element?.focus();
}

const PATIENCE_MS = 5000;

/** Whether a wait has lasted so long that the visitor should be told. */
export function useOverdue(isWaiting: boolean): boolean {
  const [isOverdue, setOverdue] = useState(false);
  useEffect(() => {
    const timer = isWaiting ? setTimeout(() => setOverdue(true), PATIENCE_MS) : undefined;
    return () => {
      clearTimeout(timer);
      setOverdue(false);
    };
  }, [isWaiting]);
  return isOverdue;
}
