import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FfsError, type Files, type OfflineCopy, type Store } from '@ffs/core';
import {
  type MountControl,
  type OwnedJournal,
  offlineStorageOf,
  openDiskCache,
  registerMount,
} from '@ffs/machine';
import { overriding } from '@ffs/stores/portable';
import { onTestFinished, vi } from 'vitest';
import { Contact, CopyTender, openAnywhere } from '../src/index.ts';
import { thisMachine } from '../src/node/machine.ts';
import { secret } from './pool-fixture.ts';
import { type MemoryHosts, memoryDevice, openAmong } from './support.ts';

const PATIENCE_MS = 40;

export async function contentOf(files: Files, path: string): Promise<Buffer> {
  const pieces: Uint8Array[] = [];
  for await (const piece of files.read(path)) pieces.push(piece);
  return Buffer.concat(pieces);
}

/** A machine with real journals, cache and offline copy, whose line to the stores can be cut. */
export class Laptop {
  line: 'up' | 'refused' | 'silent' | 'empty' = 'up';
  readonly home = mkdtempSync(join(tmpdir(), 'ffs-laptop-'));
  readonly warnings: string[] = [];
  readonly device = memoryDevice((address) => this.open(address), {
    journals: thisMachine({ trace: true }).journals,
  });

  constructor(
    readonly hosts: MemoryHosts,
    readonly address = '/a',
  ) {
    vi.stubEnv('XDG_STATE_HOME', join(this.home, 'state'));
    vi.stubEnv('XDG_CACHE_HOME', join(this.home, 'cache'));
    onTestFinished(() => {
      vi.unstubAllEnvs();
      rmSync(this.home, { recursive: true });
    });
  }

  async #pass(): Promise<void> {
    if (this.line === 'refused') throw new FfsError('unreachable', 'Refused.');
    if (this.line === 'silent') await new Promise(() => {});
  }

  #through(store: Store): Store {
    const laptop = this;
    return overriding(store, {
      get: (...call) => this.#pass().then(() => store.get(...call)),
      put: (...call) => this.#pass().then(() => store.put(...call)),
      delete: (locator) => this.#pass().then(() => store.delete(locator)),
      async *list(options) {
        await laptop.#pass();
        if (laptop.line === 'empty') yield { images: [], time: Date.now() };
        else yield* store.list(options);
      },
    });
  }

  open(address = this.address) {
    return openAmong((member) => this.#through(this.hosts.at(member)), address);
  }

  /** Opens the volume as a mount with a cache does. */
  async mount({
    password = secret.password,
    readOnly = false,
    cacheBytes = 2 ** 26,
    address = this.address,
  } = {}) {
    const contact = new Contact(PATIENCE_MS);
    let owned: OwnedJournal | undefined;
    let control: MountControl | undefined;
    const reach = { contact, openStore: (whole = address) => this.open(whole) };
    const session = await openAnywhere(
      this.device,
      reach,
      { password },
      {
        readOnly,
        joinPool: () => true,
        onWarning: (message) => this.warnings.push(message),
        offline: offlineStorageOf(address),
        blockCache: await openDiskCache(address, cacheBytes),
        async prepare({ id }, store) {
          if (!readOnly) owned = await registerMount(id, store.address, () => control);
          return { journal: owned?.journal };
        },
      },
    );
    const { volume } = session;
    const copy = volume.offline as OfflineCopy;
    const tender = new CopyTender(session, copy, contact);
    contact.failsFast = true;
    control = {
      status: () => ({
        ...volume.activity(),
        failure: undefined,
        mountPoint: '/vault',
        store: address,
        pid: 0,
      }),
      publish: () => volume.commit().then(() => ({})),
      ended: async () => ({}),
    };
    /** Leaves the journal as it is. */
    const crash = async () => {
      contact.close();
      await session.close();
      await owned?.release();
    };
    return {
      ...{ session, volume, copy, tender, contact, crash },
      comeBack: async () => {
        this.line = 'up';
        if (!(await contact.isThere())) throw contact.away;
        await tender.catchUp();
        await volume.commit();
      },
      async unmount() {
        await volume.sync();
        await tender.tend();
        await crash();
        if (!volume.activity().dirty) await owned?.remove();
      },
    };
  }
}
