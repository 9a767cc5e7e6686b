import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createVolume, type FormatVersion, type Volume } from '@ffs/core';
import { type MemoryStore, testPlatform } from '@ffs/core/testing';
import type { HostStore } from '@ffs/stores/portable';
import { onTestFinished, vi } from 'vitest';
import { openSession, type SessionOptions } from '../../src/index.ts';
import { FolderSync, type SyncOptions } from '../../src/node/index.ts';
import { MemoryHosts, memoryDevice } from '../support.ts';

export const TOP = '/synced';

/** Each file's text, a link's target after an arrow, and `/` for an empty folder. */
export function filesIn(folder: string, path = ''): Record<string, string> {
  const entries = fs
    .readdirSync(join(folder, path), { withFileTypes: true })
    .filter(({ name }) => name !== '.ffs-sync');
  if (path && entries.length === 0) return { [path]: '/' };
  const all = entries.map((entry) => {
    const [below, whole] = [join(path, entry.name), join(folder, path, entry.name)];
    if (entry.isDirectory()) return filesIn(folder, below);
    return {
      [below]: entry.isSymbolicLink() ? `-> ${fs.readlinkSync(whole)}` : fs.readFileSync(whole, 'latin1'),
    };
  });
  return Object.assign({}, ...all);
}

type Options = Partial<SyncOptions> &
  Pick<SessionOptions, 'acceptRollback'> & {
    exclude?: string[];
    only?: string[];
    path?: string;
    startOver?: boolean;
  };

/** A device with a real folder. */
export class Laptop {
  readonly device;
  password = 'password';

  constructor(
    readonly name: string,
    readonly folder: string,
    public store: HostStore,
    hosts: MemoryHosts,
  ) {
    this.device = memoryDevice(hosts.open, { name: async () => name });
    fs.mkdirSync(folder);
  }

  at = (path: string) => join(this.folder, path);
  files = () => filesIn(this.folder);
  remove = (path: string) => fs.rmSync(this.at(path), { recursive: true });
  rename = (from: string, to: string) => fs.renameSync(this.at(from), this.at(to));
  open = (options?: SessionOptions) =>
    openSession(this.device, this.store, { password: this.password }, options);

  write(files: Record<string, string>, mtime?: Date): void {
    for (const [path, text] of Object.entries(files)) {
      fs.mkdirSync(dirname(this.at(path)), { recursive: true });
      fs.writeFileSync(this.at(path), text, 'latin1');
      if (mtime) fs.utimesSync(this.at(path), mtime, mtime);
    }
  }

  /** Changes the volume as a mount or a browser would. */
  async inVolume<T>(work: (volume: Volume) => Promise<T>): Promise<T> {
    const session = await this.open();
    try {
      const result = await work(session.volume);
      if (session.volume.activity().dirty) await session.volume.commit();
      return result;
    } finally {
      await session.close();
    }
  }

  /** It refuses every question, and throws the question. */
  async sync({ exclude = [], only = [], path = TOP, acceptRollback, ...given }: Options = {}) {
    const [changes, notices, failures]: string[][] = [[], [], []];
    const options: SyncOptions = {
      confirm: (question) => Promise.reject(question),
      onChange: ({ side, change, path }) => changes.push(`${side} ${change} ${path}`),
      onNotice: (notice, path) => notices.push(`${notice} ${path}`.trim()),
      onFailure: ({ message }) => failures.push(message),
      ...given,
    };
    const sync = await FolderSync.open(this.folder, path, { exclude, only }, given);
    try {
      const session = await this.open({ acceptRollback, readOnly: options.dryRun });
      const report = await sync.run(session, options).finally(() => session.close());
      return { ...report, changes: changes.sort(), notices, failures };
    } finally {
      await sync.close();
    }
  }
}

/** Three devices that share an empty volume. */
export async function laptops(formatVersion: FormatVersion = 2) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'ffs-test-')));
  vi.stubEnv('XDG_STATE_HOME', join(root, 'state'));
  onTestFinished(() => {
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
    fs.rmSync(root, { recursive: true });
  });
  const hosts = new MemoryHosts();
  const store: MemoryStore = hosts.at('/store');
  const settings = { redundancy: { data: 1, parity: 0 } };
  await (await createVolume(store, 'password', { platform: testPlatform, formatVersion, settings })).close();
  const [a, b, c] = ['ash', 'birch', 'cedar'].map((name) => new Laptop(name, join(root, name), store, hosts));
  return { root, hosts, store, a, b, c };
}

/** The same, where the first two have agreed on these files. */
export async function inStep(files: Record<string, string>, formatVersion?: FormatVersion) {
  const all = await laptops(formatVersion);
  all.a.write(files);
  await all.a.sync();
  await all.b.sync();
  return all;
}
