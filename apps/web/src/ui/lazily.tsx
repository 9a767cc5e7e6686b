import { type ComponentType, type ReactNode, useCallback } from 'react';
import { partMissing } from '../offline/part-missing.ts';
import { Button } from './Button.tsx';
import { Dialog, useModal } from './Dialog.tsx';
import { useLoad, useOverdue } from './hooks.ts';
import { Failure, Loading } from './states.tsx';

/** Keeps keys and clicks from the page. It begins with no button, which a typed space would press. */
function AwaitedDialog({ onClose }: { onClose(): void }) {
  return (
    <dialog ref={useModal()} className="dialog" aria-label="Loading" onClose={onClose}>
      <Loading />
      {useOverdue(true) && <Button onClick={onClose}>Cancel</Button>}
    </dialog>
  );
}

/**
 * Like React's `lazy`, but a part that cannot be fetched fails in its own place, and is fetched again the next
 * time. A part with an `onClose` is taken for a dialog. `standIn` is drawn instead of any waiting or failure.
 */
export function lazily<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
  standIn?: (props: Props) => ReactNode,
): ComponentType<Props> {
  let Loaded: ComponentType<Props> | undefined;
  return function Part(props: Props & { onClose?(): void }) {
    const { error, reload } = useLoad(
      useCallback(async () => {
        Loaded ??= (await load().catch(partMissing)).default;
      }, []),
    );
    if (Loaded) return <Loaded {...props} />;
    if (standIn) return standIn(props);
    if (!error) return props.onClose ? <AwaitedDialog onClose={props.onClose} /> : <Loading />;
    const failure = <Failure error={error} onRetry={reload} />;
    if (!props.onClose) return failure;
    return (
      <Dialog title="Not available now" onClose={props.onClose}>
        {failure}
      </Dialog>
    );
  };
}
