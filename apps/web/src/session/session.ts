import { FfsError, type Secret } from '@ffs/core';
import { proxy, type Remote, transfer } from 'comlink';
import { keepApp } from '../offline/keep-app.ts';
import { Observable } from '../ui/observable.ts';
import type { Host, OpenVolume, Step } from '../worker/gate.ts';
import type { WorkerApi } from '../worker/main.ts';
import { connectTo, extendComlink } from '../worker/rpc.ts';
import { Places } from './places.ts';
import type { Target } from './target.ts';
import { workerScript } from './worker-script.ts';

extendComlink();
const scriptUrl = URL.createObjectURL(new Blob([workerScript.source], { type: 'text/javascript' }));

export type VolumeApi = Remote<OpenVolume>;

export interface Session {
  api: VolumeApi;
  facts: ReturnType<OpenVolume['facts']>;
  target: Target;
  places: Places;
  /** False for a share link that opens by itself, which there is no point in locking. */
  hasPassword: boolean;
  waiting: Observable<string | undefined>;
  warning: Observable<string | undefined>;
  /** Set this when a share's link no longer opens. The share is then closed. */
  revoked: Observable<boolean>;
  /** Aborts when the volume is locked. */
  closed: AbortSignal;
}

/** The worker that holds one volume's keys, from before the password is typed until `close` ends it. */
export class Vault {
  readonly step = new Observable<Step | undefined>(undefined);
  readonly waiting = new Observable<string | undefined>(undefined);
  /** Set while the visitor is asked whether to contact a pool's other members. */
  readonly question = new Observable<{ addresses: string[]; answer(yes: boolean): void } | undefined>(
    undefined,
  );
  readonly revoked = new Observable(false);
  private readonly warning = new Observable<string | undefined>(undefined);
  private readonly closed = new AbortController();
  private readonly crashed: Promise<never>;
  private onCrash: (event: Event) => void = () => {};
  private readonly api: Remote<WorkerApi>;
  private readonly target: Target;
  private stretcher: Worker | undefined;

  constructor(target: Target) {
    this.target = target;
    this.crashed = new Promise((_, reject) => {
      const message =
        'The part of the app that holds the keys did not start. Reload the page, or try a newer browser.';
      this.onCrash = (cause) => reject(new FfsError('unsupported', message, { cause }));
    });
    this.crashed.catch(() => {});
    this.api = connectTo<WorkerApi>(this.startWorker());
  }

  open(secret: Secret): Promise<Session> {
    return this.session(
      this.api.open(this.target.source, secret, this.host()),
      secret.password !== undefined,
    );
  }

  create(password: string): Promise<Session> {
    return this.session(this.api.create(this.target.source, password, this.host()), true);
  }

  /** The keys, and all that was decrypted with them, end with the workers. */
  close(): void {
    this.closed.abort();
  }

  private startWorker(): Worker {
    const worker = new Worker(scriptUrl, { type: workerScript.type });
    worker.onerror = this.onCrash;
    this.closed.signal.addEventListener('abort', () => worker.terminate());
    return worker;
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
      onStep: (step) => this.step.set(step),
      onWarning: (message) => this.warning.set(message),
      onWait: (message) => this.waiting.set(message),
      confirmMembers: (addresses) =>
        new Promise<boolean>((answer) => this.question.set({ addresses, answer })).finally(() =>
          this.question.set(undefined),
        ),
    };
    return proxy(host) as unknown as Remote<Host>;
  }

  private async session(opening: Promise<VolumeApi>, hasPassword: boolean): Promise<Session> {
    const { target, waiting, warning } = this;
    try {
      const api = await Promise.race([opening, this.crashed]);
      const facts = await api.facts();
      keepApp(
        { writable: facts.writable, loadInWorker: (urls) => this.api.preload(urls) },
        this.closed.signal,
      );
      return {
        api,
        facts,
        target,
        places: await Places.load(api),
        hasPassword,
        waiting,
        warning,
        revoked: this.revoked,
        closed: this.closed.signal,
      };
    } finally {
      this.step.set(undefined);
      waiting.set(undefined);
    }
  }
}
