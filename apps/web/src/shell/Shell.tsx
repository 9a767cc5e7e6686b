import { useCallback, useEffect, useState } from 'react';
import { FilesView } from '../files/FilesView.tsx';
import { SharedItems } from '../files/shared-items.tsx';
import { received } from '../photos/received.ts';
import type { Session } from '../session/session.ts';
import { LockDialog, WaitNotice } from '../steps/notices.tsx';
import { hasFailed, TransferPanel } from '../transfers/TransferPanel.tsx';
import { DialogNotice } from '../ui/Dialog.tsx';
import { isTyping, useWindowEvent } from '../ui/hooks.ts';
import { lazily } from '../ui/lazily.tsx';
import { LockContext } from '../ui/NextStepOffer.tsx';
import { useObservable } from '../ui/observable.ts';
import { Banners } from './Banners.tsx';
import { useIdleLock } from './idle-lock.ts';
import { Sidebar } from './Sidebar.tsx';
import { ToastBar } from './ToastBar.tsx';
import { TopBar } from './TopBar.tsx';
import { useWorkspace, Workspace, WorkspaceContext } from './workspace.ts';

const OtherView = lazily(() => import('../views/OtherView.tsx'));
const PhotosView = lazily(() => import('../photos/PhotosView.tsx'));
const ShortcutsDialog = lazily(() => import('./ShortcutsDialog.tsx'));
const ReceivedDialog = lazily(() => import('../photos/ReceivedDialog.tsx'));

function Overlay() {
  const { overlay } = useWorkspace();
  const shown = useObservable(overlay);
  // A dialog that has been replaced must not close its successor.
  const close = () => overlay.get() === shown && overlay.set(undefined);
  return (
    shown && (
      <DialogNotice key={shown.key} value={<WaitNotice />}>
        {shown.draw(close)}
      </DialogNotice>
    )
  );
}

interface ShellProps {
  session: Session;
  onLock(reason: 'asked' | 'idle' | 'idle-after-failure'): void;
}

/** The frame around an unlocked volume. */
export function Shell({ session, onLock }: ShellProps) {
  const [workspace] = useState(() => new Workspace(session));
  const route = useObservable(workspace.router);
  const sent = useObservable(received);
  const lockWhenIdle = useCallback(() => {
    // A long transfer ends while nobody is looking, and the lock drops its row.
    const transfers = [...workspace.steps.listed, ...workspace.transfers.get()];
    onLock(transfers.some(hasFailed) ? 'idle-after-failure' : 'idle');
  }, [workspace, onLock]);
  useIdleLock(workspace, session.hasPassword ? lockWhenIdle : undefined);

  function lock() {
    if (!workspace.busy) return onLock('asked');
    workspace.show((close) => <LockDialog onLock={() => onLock('asked')} onClose={close} />);
  }

  useWindowEvent('beforeunload', (event) => {
    if (workspace.busy) event.preventDefault();
  });
  useWindowEvent('keydown', (event) => {
    if (event.key === '?' && !isTyping(event)) workspace.show((close) => <ShortcutsDialog onClose={close} />);
  });
  useEffect(
    () =>
      session.warning.subscribe(() => {
        workspace.toast.set(session.warning.get());
      }),
    [session, workspace],
  );

  return (
    <WorkspaceContext value={workspace}>
      <LockContext value={session.hasPassword ? lock : undefined}>
        <div className="shell" inert={route.preview !== undefined}>
          <Sidebar />
          <div className="stage">
            <TopBar onLock={session.hasPassword ? lock : undefined} />
            <main>
              <Banners />

              {route.view === 'files' ? (
                <SharedItems>
                  <FilesView />
                </SharedItems>
              ) : route.view === 'photos' ? (
                <PhotosView />
              ) : (
                <OtherView view={route.view} />
              )}
            </main>
          </div>
        </div>
        <div id="preview-layer" />
        <div className="floating">
          <ToastBar />
          <TransferPanel />
        </div>
        {sent.length > 0 && <ReceivedDialog batches={sent} onClose={() => received.set([])} />}
        <Overlay />
      </LockContext>
    </WorkspaceContext>
  );
}
