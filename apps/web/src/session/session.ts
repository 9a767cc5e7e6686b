import { FfsError, type NextStep, type Secret } from '@ffs/core';
import { proxy, type Remote, transfer } from 'comlink';
import { keepApp } from '../offline/keep-app.ts';
import { preferences } from '../preferences.ts';
import { Observable } from '../ui/observable.ts';
import type { Host, OpenVolume, Step } from '../worker/gate.ts';
import type { WorkerApi } from '../worker/main.ts';
import { connectTo, extendComlink } from '../worker/rpc.ts';
import type { Halt } from '../worker/types.ts';
import { keepPairing } from './pairings.ts';
import { Places } from './places.ts';
import type { Target } from './target.ts';
import { workerScript } from './worker-script.ts';

extendComlink();
const scriptUrl = URL.createObjectURL(new Blob([workerScript.source], { type: 'text/javascript' }));

export type VolumeApi = Remote<OpenVolume>;

/** What has happened to the store, such that what is open must be closed and opened afresh. */
export type Ending = 'revoked' | Halt;

interface Warning {
  text: string;
  next?: NextStep;
}

export interface Session {
  api: VolumeApi;
  facts: ReturnType<OpenVolume['facts']>;
  target: Target;
  places: Places;
  /** Whether it is a shared folder of pictures. */
  isAlbum: boolean;
  /** False for a share link that opens by itself, which there is no point in locking. */
  hasPassword: boolean;
  waiting: Observable<string | undefined>;
  warning: Observable<Warning | undefined>;
  /** Setting this locks the volume, and the unlock page says why. */
  ending: Observable<Ending | undefined>;
  /** Aborts when the volume is locked. */
  closed: AbortSignal;
}

/** The worker that holds one volume's keys, from before the password is typed until `close` ends it. */
export class Vault {
  /** Once keys have opened the volume, it has them only in their sealed form. */
  target: Target;
  readonly step = new Observable<Step | undefined>(undefined);
  readonly waiting = new Observable<string | undefined>(undefined);
  /** Set while the visitor is asked whether to contact a pool's other members. */
  readonly question = new Observable<{ addresses: string[]; answer(yes: boolean): void } | undefined>(
    undefined,
  );
  readonly ending = new Observable<Ending | undefined>(undefined);
  private readonly warning = new Observable<Warning | undefined>(undefined);
  private readonly closed = new AbortController();
  private onCrash: (event: Event) => void = () => {};
  /** Unset once it has failed to start. Its script may have been out of reach, so the next try starts another. */
  private worker: Remote<WorkerApi> | undefined;
  private stretcher: Worker | undefined;

  constructor(target: Target) {
    this.target = target;
    this.startMainWorker();
  }

  open(secret: Secret): Promise<Session> {
    const hasPassword = secret.password !== undefined;
    return this.session((worker) => worker.open(this.target.source, secret, this.host()), hasPassword);
  }

  create(password: string): Promise<Session> {
    return this.session((worker) => worker.create(this.target.source, password, this.host()), true);
  }

  /** The keys, and all that was decrypted with them, end with the workers. */
  close(): void {
    this.closed.abort();
  }

  private startWorker(): Worker {
    const worker = new Worker(scriptUrl, { type: workerScript.type });
    worker.onerror = (event) => this.onCrash(event);
    this.closed.signal.addEventListener('abort', () => worker.terminate());
    return worker;
  }

  private startMainWorker(): Remote<WorkerApi> {
    const worker = this.startWorker();
    worker.addEventListener('error', () => {
      this.worker = undefined;
    });
    this.worker = connectTo<WorkerApi>(worker);
    return this.worker;
  }

  private host(): Remote<Host> {
    const host: Host = {
      startStretcher: () => {
        // The derived key goes from worker to worker, and never through the page.
        const { port1, port2 } = new MessageChannel();
        this.stretcher = this.startWorker();
        connectTo<WorkerApi>(this.stretcher).serveStretch(transfer(port1, [port1]));
        return transfer(port2, [port2]);
      },
      stopStretcher: () => this.stretcher?.terminate(),
      deviceName: () => preferences.get().deviceName,
      onStep: (step) => this.step.set(step),
      onPaired: (pairing) => {
        this.target = keepPairing(pairing, this.target);
      },
      onWarning: (text, next) => this.warning.set({ text, next }),
      onWait: (message) => this.waiting.set(message),
      confirmMembers: (addresses) =>
        new Promise<boolean>((answer) => this.question.set({ addresses, answer })).finally(() =>
          this.question.set(undefined),
        ),
    };
    return proxy(host) as unknown as Remote<Host>;
  }

  private async session(
    open: (worker: Remote<WorkerApi>) => Promise<VolumeApi>,
    hasPassword: boolean,
  ): Promise<Session> {
    const { waiting, warning } = this;
    const currentTarget = () => this.target;
    const worker = this.worker ?? this.startMainWorker();
    const crashed = new Promise<never>((_, reject) => {
      const message =
        'The part of the app that holds the keys did not start. Try again, or try a newer browser.';
      this.onCrash = (cause) => reject(new FfsError('unsupported', message, { cause }));
    });
    try {
      const api = await Promise.race([open(worker), crashed]);
      const facts = await api.facts();
      keepApp({ writable: facts.writable, loadInWorker: (urls) => worker.preload(urls) }, this.closed.signal);
      return {
        api,
        facts,
        get target() {
          return facts.isHidden ? { ...currentTarget(), publicSource: undefined } : currentTarget();
        },
        places: await Places.load(api),
        isAlbum: await api.isAlbum().catch(() => false),
        hasPassword,
        waiting,
        warning,
        ending: this.ending,
        closed: this.closed.signal,
      };
    } finally {
      this.step.set(undefined);
      waiting.set(undefined);
    }
  }
}
