import { useWorkspace } from '../shell/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { FormDialog } from '../ui/Dialog.tsx';
import { useWindowEvent } from '../ui/hooks.ts';
import { useObservable } from '../ui/observable.ts';
import { Explanation, Note } from '../ui/states.tsx';
import { verbOf } from './labels.ts';
import { isPending } from './steps.ts';

function TryAgain() {
  const { api } = useWorkspace();
  return <Button onClick={() => api.retry()}>Try again</Button>;
}

const warning = (reason: string) => (
  <Note tone="warning" action={<TryAgain />}>
    {reason}
  </Note>
);

/** Shows while the store fails or does not answer. */
export function StoreNotice() {
  const workspace = useWorkspace();
  const { steps, problem, isFull, next } = useObservable(workspace.steps);
  const reason = useObservable(workspace.session.waiting) ?? problem;
  // Each is a sign that the store may be back.
  const retryIfFailed = () => problem !== undefined && workspace.api.retry();
  useWindowEvent('online', retryIfFailed);
  useWindowEvent('focus', retryIfFailed);
  useWindowEvent('hashchange', retryIfFailed);
  if (reason === undefined) return null;
  const pending = steps.filter(isPending);
  if (pending.length === 0) return warning(reason);
  const advice = pending.every(({ kept }) => kept)
    ? '. This browser keeps them until they are.'
    : '; keep this tab open.';
  return (
    <Note tone="error" action={<TryAgain />}>
      <strong>Your changes are not stored yet{advice}</strong>{' '}
      <Explanation message={reason} next={next}>
        {isFull &&
          (pending.some(({ label, can }) => can.cancel && verbOf(label) === 'Upload')
            ? ' Make room, or cancel the upload that does not fit.'
            : ' To give them all up, press Lock and discard them.')}
      </Explanation>
    </Note>
  );
}

/** For a dialog, which covers the banner. */
export function WaitNotice() {
  const reason = useObservable(useWorkspace().session.waiting);
  return reason && warning(reason);
}

/** Asks before a lock that would interrupt something. It is also the way to give up changes that cannot be stored. */
export function LockDialog({ onLock, onClose }: { onLock(): void; onClose(): void }) {
  const { api, steps } = useWorkspace();
  const pending = useObservable(steps).steps.filter(isPending);
  const kept = pending.filter((step) => step.kept).length;
  async function lock(form: FormData) {
    if (form.has('discard')) await api.discardPending();
    onLock();
  }
  return (
    <FormDialog title="Lock now?" verb="Lock anyway" danger onClose={onClose} onSubmit={lock}>
      {(kept === 0 || kept < pending.length) && (
        <p>
          Whatever is in progress will stop{pending.length > 0 && ', and what is not finished will be lost'}.
        </p>
      )}
      {kept > 0 && (
        <>
          <p>
            This browser keeps the changes that wait for the store, encrypted, and stores them when you next
            unlock here.
          </p>
          <label className="choice">
            <input type="checkbox" name="discard" />
            <span>
              Discard them instead
              <small>Any that the store took without answering will stay.</small>
            </span>
          </label>
        </>
      )}
    </FormDialog>
  );
}
