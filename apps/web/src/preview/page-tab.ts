import { FfsError } from '@ffs/core';
import type { Session } from '../session/session.ts';
import { previewAddress } from '../streams/read.ts';
import type { Entry } from '../worker/types.ts';

const frames = new Set<HTMLElement>();

export const isReadingInTab = (): boolean =>
  [...frames].some(({ ownerDocument }) => ownerDocument.defaultView && !ownerDocument.hidden);

/**
 * Shows a stored web page in a tab that closes when the volume is locked. The service worker's headers keep the
 * page from running or loading anything. It sits in a frame, since the app could not close a tab of another origin.
 */
export async function openAsPage({ api, closed }: Session, entry: Entry): Promise<void> {
  const tab = window.open();
  if (!tab)
    throw new FfsError('unsupported', 'The browser blocked the new tab. Allow pop-ups for this site.');
  const frame = Object.assign(tab.document.createElement('iframe'), { title: 'Stored page' });
  frames.add(frame);
  const close = () => {
    // An app on a home screen may not be allowed to close the tab.
    frame.remove();
    tab.close();
    frames.delete(frame);
  };
  closed.addEventListener('abort', close);
  window.addEventListener('pagehide', close, { signal: closed });

  frame.style.cssText = 'position: fixed; inset: 0; width: 100%; height: 100%; border: 0';
  frame.src = await previewAddress(api, entry, 'text/html; charset=utf-8', closed);
  const viewport = { name: 'viewport', content: 'width=device-width' };
  tab.document.head.append(Object.assign(tab.document.createElement('meta'), viewport));
  tab.document.title = 'FFS';
  tab.document.body.append(frame);
}
