import { execFile, spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { type Machine, type Result, type Running, Sandbox, waitFor } from '../support/index.ts';
import { createKeyedVolume } from '../support/keyed-volume.ts';

export interface Mounted extends Running {
  path: string;
  machine: Machine;
  /** Runs `ffs unmount`, and throws unless it and the mount both succeed without a warning. */
  unmount(): Promise<void>;
}

/** A sandbox for mounts. Its machines know one volume's key, and share only the compiled binding. */
export class MountLab {
  readonly sandbox = new Sandbox();
  readonly #cleanUps: (() => unknown)[] = [];
  #key: string | undefined;
  #count = 0;

  machine(env: NodeJS.ProcessEnv = {}): Machine {
    return this.sandbox.machine({
      XDG_CACHE_HOME: this.sandbox.path('cache'),
      FFS_PASSWORD: this.#key,
      ...env,
    });
  }

  /** A new folder store with an empty volume. All of a lab's have one key. */
  async store(path = this.sandbox.path(`store-${this.#count++}`)): Promise<string> {
    this.#key ??= await createKeyedVolume(this.sandbox.path('empty-store'));
    cpSync(this.sandbox.path('empty-store'), path, { recursive: true });
    return path;
  }

  folder(): string {
    return this.sandbox.folder(`folder-${this.#count++}`);
  }

  /** Without a machine, on a new one that has no local state. */
  async mount(
    store: string,
    options: { flags?: string[]; machine?: Machine; path?: string } = {},
  ): Promise<Mounted> {
    const { flags = [], machine = this.machine(), path = this.folder() } = options;
    const running = machine.start(['mount', store, path, ...flags]);
    let ended: Result | undefined;
    void running.done.then((result) => {
      ended = result;
    });
    await waitFor('the mount', () => ended || running.output().includes('Mounted at'));
    if (ended) throw new Error(`ffs mount exited with ${ended.status}:\n${ended.stderr}`);
    const unmount = async () => {
      await machine.ok(['unmount', path]);
      const { status, stderr } = await running.done;
      if (status !== 0 || /Error/.test(stderr))
        throw new Error(`ffs mount exited with ${status}:\n${stderr}`);
    };
    return { ...running, path, machine, unmount };
  }

  /** Unmounts, and mounts at the same path from a machine with no local state. */
  async remount(store: string, mounted: Mounted, flags: string[] = []): Promise<Mounted> {
    await mounted.unmount();
    return this.mount(store, { path: mounted.path, flags });
  }

  /** A real disk that can fill up. */
  async smallDisk(size: string): Promise<{ path: string; resize(size: string): Promise<unknown> }> {
    const path = this.folder();
    const asRoot = process.getuid?.() === 0 ? '' : 'sudo -n';
    await shell(path, `${asRoot} mount -t tmpfs -o size=${size} tmpfs "$PWD"`);
    this.#cleanUps.push(() => shell('/', `${asRoot} umount -l "$1"`, path));
    return { path, resize: (to) => shell(path, `${asRoot} mount -o remount,size=${to} "$PWD"`) };
  }

  async remove(): Promise<void> {
    for (const path of mountPoints().filter((path) => path.startsWith(this.sandbox.root))) {
      spawnSync('fusermount', ['-uz', path]);
    }
    for (const cleanUp of this.#cleanUps) await cleanUp();
    await this.sandbox.remove();
  }
}

export function mountPoints(): string[] {
  return readFileSync('/proc/self/mounts', 'utf8')
    .split('\n')
    .map((line) => line.split(' '))
    .filter(([, , type]) => type === 'fuse.ffs')
    .map(([, path]) => path.replaceAll('\\040', ' '));
}

/** Runs a script in a folder and gives its output. It throws if any command fails. */
export async function shell(folder: string, script: string, ...args: string[]): Promise<string> {
  const env = { PATH: process.env.PATH, LC_ALL: 'C.UTF-8', TZ: 'UTC', HOME: '/nonexistent', FOLDER: folder };
  const command = ['-euo', 'pipefail', '-c', `cd "$FOLDER"\n${script}`, 'test', ...args];
  try {
    return (await promisify(execFile)('bash', command, { env, maxBuffer: 1 << 26 })).stdout.trim();
  } catch (error) {
    const { stdout, stderr } = error as { stdout: string; stderr: string };
    throw new Error(`The script failed:\n${script}\n${stdout}${stderr}`);
  }
}

/** The errno's name, or `ok`. */
export function errnoOf(action: () => unknown): string {
  try {
    action();
    return 'ok';
  } catch (error) {
    return (error as NodeJS.ErrnoException).code ?? String(error);
  }
}

/** Gives whole numbers below a limit, the same for the same seed. */
export function seededRandom(seed: number): (limit: number) => number {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  return (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
}
