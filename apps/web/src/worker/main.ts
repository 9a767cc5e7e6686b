import '../older-browsers.ts';
import { webPlatform } from '@ffs/core/web';
import { expose } from 'comlink';
import { create, open } from './gate.ts';
import { extendComlink } from './rpc.ts';

/** One script plays two parts: the worker that holds a volume, and the short-lived one that runs Argon2. */
const api = {
  open,
  create,
  /** Loads parts of this script before they are needed, since the host may be gone by then. */
  async preload(urls: string[]): Promise<void> {
    await Promise.all(urls.map((url) => import(/* @vite-ignore */ url)));
  },
  serveStretch: (port: MessagePort) => expose({ stretch: webPlatform.stretch }, port),
};

export type WorkerApi = typeof api;

extendComlink();
expose(api);
