import type { Retention } from '@ffs/core';
import { Conditions, type EventChoice } from './conditions.ts';
import { Host, LAG_MS } from './host.ts';
import { Ledger } from './ledger.ts';

export interface Options extends EventChoice {
  log?: (line: string) => void;
  /** Also logs each upload and deletion. */
  tracesStores?: boolean;
}

/** What the volume's owner knows, and has begun to change. */
export interface Owner {
  recoveryKey: string;
  /** Those that must open the volume. */
  passwords: Set<string>;
  /** Stores that are certainly members of its pool, or its one store. */
  members: string[];
  rekey?: { password: string; keys: Set<string> };
  /** A rekey has said that a collection must delete the old volume. */
  isOldVolumeKept?: boolean;
  /** A writer has been told that its commit is in doubt. If it dies then, only a repair takes that commit in. */
  hasLateCommit?: boolean;
  /** An upgrade has begun, and none has been seen to end. */
  isUpgrading?: boolean;
  poolChange?: { kind: 'add' | 'remove'; member: string };
  /** Until when a rekey or a pool change runs, and then is not yet listed. The owner starts no other meanwhile. */
  busyUntil: number;
}

/** All that one story has. */
export class World extends Conditions {
  readonly ledger = new Ledger(this);
  readonly hosts = new Map<string, Host>();
  readonly retention: Retention;
  readonly owner: Owner = { recoveryKey: '', passwords: new Set(), members: ['/a'], busyUntil: 0 };
  /** How often each thing has really happened, to show that the stories are not empty. */
  readonly counts: Record<string, number> = {};
  readonly trace: ((line: string) => void) | undefined;
  readonly #log: Options['log'];
  #serial = 0;

  constructor(seed: number, { log, tracesStores, ...choice }: Options) {
    super(seed, choice);
    // Most stories keep no versions, since those would hide a block that was dropped too early.
    const kept = this.random.pick([
      { hours: 24, days: 30, months: 12 },
      { hours: 48, days: 0, months: 0 },
    ]);
    this.retention = this.has('history') ? kept : { hours: 0, days: 0, months: 0 };
    this.#log = log;
    this.trace = tracesStores ? (line) => this.log(`    ${line}`) : undefined;
  }

  get isOwnerBusy(): boolean {
    return this.now < this.owner.busyUntil;
  }

  async keepOwnerBusy<T>(job: () => Promise<T>): Promise<T> {
    this.owner.busyUntil = Infinity;
    return job().finally(() => (this.owner.busyUntil = this.now + LAG_MS));
  }

  hostAt(address: string): Host {
    const host = this.hosts.get(address) ?? new Host(this, address);
    this.hosts.set(address, host);
    return host;
  }

  newName(kind: string): string {
    return `${kind}-${++this.#serial}`;
  }

  log(line: string): void {
    this.#log?.(`${new Date(this.now).toISOString().slice(2, 19)} ${line}`);
  }

  count(what: string): void {
    this.counts[what] = (this.counts[what] ?? 0) + 1;
  }
}
