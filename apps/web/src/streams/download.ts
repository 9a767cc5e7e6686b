import { FfsError } from '@ffs/core';
import type { VolumeApi } from '../session/session.ts';
import type { Content } from '../worker/types.ts';
import { canStream, offer } from './addresses.ts';
import { downloadHead } from './head.ts';
import { MEMORY_LIMIT, readBlob, readInto, sendTo, tooLarge, type Watch } from './read.ts';

/** How long the browser gets to take a download over from the frame or blob that started it. */
const HANDOVER_MS = 60_000;
const ASK_MS = 20_000;

export interface Download {
  content: Content;
  name: string;
  /** About how many bytes it has, or 0 if that is unknown. */
  size: number;
}

interface SaveHandle extends FileSystemFileHandle {
  remove?(): Promise<void>;
}

declare const showSaveFilePicker: ((options: { suggestedName: string }) => Promise<SaveHandle>) | undefined;

/** False if the request never reached the service worker, as in Firefox after a hard reload. */
async function throughServiceWorker(
  api: VolumeApi,
  { content: wanted, name }: Download,
  watch: Watch,
): Promise<boolean> {
  // Without a length, iOS is reported to cut a download short and call it done.
  const content = wanted.kind === 'zip' ? { ...wanted, size: await api.zipSize(wanted) } : wanted;
  const lifeline = await api.lifeline();
  watch.signal.throwIfAborted();
  const offered = new AbortController();
  const frame = Object.assign(document.createElement('iframe'), { hidden: true });
  try {
    const port = await new Promise<MessagePort | undefined>((resolve) => {
      frame.src = offer((_, port) => resolve(port), offered.signal);
      // A download loads nothing in its frame; the host's "not found" page does.
      frame.onload = () => resolve(undefined);
      setTimeout(resolve, ASK_MS);
      document.body.append(frame);
    });
    if (!port) return false;
    port.postMessage({ ...downloadHead(name, content.size), lifeline });
    await sendTo(port, api, content, watch);
    return true;
  } finally {
    offered.abort();
    setTimeout(() => frame.remove(), HANDOVER_MS);
  }
}

async function throughPicker(api: VolumeApi, { content, name }: Download, watch: Watch): Promise<void> {
  if (typeof showSaveFilePicker === 'undefined') throw tooLarge();
  const handle = await showSaveFilePicker({ suggestedName: name }).catch((error: DOMException) => {
    throw error.name === 'AbortError' ? new FfsError('cancelled', 'Cancelled.') : tooLarge();
  });
  try {
    await readInto(await handle.createWritable(), api, content, watch);
  } catch (error) {
    // The picker has made an empty file under the final name. An older file of that name is left as it is.
    if ((await handle.getFile()).size === 0) await handle.remove?.();
    throw error;
  }
}

export function saveBlob(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), HANDOVER_MS);
}

/** Saves to the visitor's disk by the best way that this window has. One that fails never looks complete. */
export async function download(api: VolumeApi, wanted: Download, watch: Watch): Promise<void> {
  if ((await canStream()) && (await throughServiceWorker(api, wanted, watch))) return;
  if (wanted.size > MEMORY_LIMIT) return throughPicker(api, wanted, watch);
  saveBlob(await readBlob(api, wanted.content, 'application/octet-stream', watch), wanted.name);
}
