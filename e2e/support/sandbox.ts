import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(REPOSITORY, 'dist/cli/ffs.js');
export const PASSWORD = 'walrus tundra pencil orbit mosaic';

export interface RunOptions {
  /** Added to the machine's environment. Undefined removes a variable. */
  env?: NodeJS.ProcessEnv;
  input?: string | Uint8Array;
  cwd?: string;
  /** Rewrites the command line, to run it under another program. */
  under?: (command: string[]) => string[];
}

export interface Result {
  /** Null if a signal ended the process. */
  status: number | null;
  stdout: string;
  stderr: string;
  /** Standard output as it came. */
  bytes: Buffer;
}

export interface Running {
  child: ChildProcessWithoutNullStreams;
  /** Both streams so far. */
  output(): string;
  done: Promise<Result>;
}

/** One computer: its own home, XDG and temporary folders, on which the built `ffs` runs. */
export class Machine {
  /** Tests may change it, say to set `FFS_PASSWORD`. */
  readonly env: NodeJS.ProcessEnv;
  cli = CLI;
  readonly #running = new Set<Running>();

  constructor(
    readonly home: string,
    readonly cwd: string,
    env: NodeJS.ProcessEnv = {},
  ) {
    mkdirSync(join(home, 'tmp'), { recursive: true });
    this.env = {
      PATH: process.env.PATH,
      LANG: 'C.UTF-8',
      TZ: 'UTC',
      HOME: home,
      TMPDIR: join(home, 'tmp'),
      XDG_CONFIG_HOME: join(home, 'config'),
      XDG_STATE_HOME: join(home, 'state'),
      XDG_CACHE_HOME: join(home, 'cache'),
      ...env,
    };
  }

  /** Starts `ffs` and leaves its standard input open unless `input` is given. */
  start(args: string[], options: RunOptions = {}): Running {
    const env = { ...this.env, ...options.env };
    const command = [process.execPath, this.cli, ...args];
    const [program, ...rest] = options.under?.(command) ?? command;
    const child = spawn(program, rest, { cwd: options.cwd ?? this.cwd, env });
    const [stdout, stderr]: Buffer[][] = [[], []];
    child.stdout.on('data', (piece) => stdout.push(piece));
    child.stderr.on('data', (piece) => stderr.push(piece));
    // The command may rightly end without reading its input.
    child.stdin.on('error', () => {});
    if (options.input !== undefined) child.stdin.end(options.input);
    const done = new Promise<Result>((resolve, reject) => {
      child.on('error', reject).on('close', (status) => {
        this.#running.delete(running);
        const bytes = Buffer.concat(stdout);
        resolve({ status, bytes, stdout: bytes.toString(), stderr: Buffer.concat(stderr).toString() });
      });
    });
    const running = { child, done, output: () => Buffer.concat([...stdout, ...stderr]).toString() };
    this.#running.add(running);
    return running;
  }

  /** Runs `ffs` to its end, whatever its exit status. */
  run(args: string[], options: RunOptions = {}): Promise<Result> {
    return this.start(args, { input: '', ...options }).done;
  }

  /** Runs `ffs`, and throws unless it exits with 0. */
  async ok(args: string[], options?: RunOptions): Promise<Result> {
    const result = await this.run(args, options);
    if (result.status === 0) return result;
    throw new Error(`ffs ${args.join(' ')} exited with ${result.status}:\n${result.stderr}${result.stdout}`);
  }

  /** Runs `ffs --json`, which must succeed, and parses what it prints. */
  async json<T>(args: string[], options?: RunOptions): Promise<T> {
    return JSON.parse((await this.ok(['--json', ...args], options)).stdout);
  }

  /**
   * Makes a native volume with {@link PASSWORD} and returns its recovery key. The key becomes this
   * machine's `FFS_PASSWORD`, which spares later commands the slow key derivation.
   */
  async init(store: string, flags: string[] = [], password = PASSWORD): Promise<string> {
    const { recoveryKey } = await this.json<{ recoveryKey: string }>(['init', store, ...flags], {
      env: { FFS_PASSWORD: password },
    });
    this.env.FFS_PASSWORD = recoveryKey;
    return recoveryKey;
  }

  /** Kills whatever still runs on it. */
  async powerOff(): Promise<void> {
    for (const { child } of this.#running) child.kill('SIGKILL');
    await Promise.all([...this.#running].map(({ done }) => done));
  }
}

/** A temporary folder with any number of machines, whose commands run in it. */
export class Sandbox {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'ffs-test-')));
  readonly #machines: Machine[] = [];

  path(...names: string[]): string {
    return join(this.root, ...names);
  }

  /** Makes a folder in the sandbox. */
  folder(...names: string[]): string {
    mkdirSync(this.path(...names), { recursive: true });
    return this.path(...names);
  }

  /** A new machine with no local state. */
  machine(env?: NodeJS.ProcessEnv): Machine {
    const machine = new Machine(this.path(`home-${this.#machines.length}`), this.root, env);
    this.#machines.push(machine);
    return machine;
  }

  /** Unmount first. */
  async remove(): Promise<void> {
    await Promise.all(this.#machines.map((machine) => machine.powerOff()));
    // Tests leave read-only folders behind, which only root could empty as they are.
    execFileSync('chmod', ['-R', 'u+rwX', this.root]);
    rmSync(this.root, { recursive: true, force: true });
  }
}
