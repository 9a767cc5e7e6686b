// Builds dist/cli and dist/web where their sources have changed: build.ts [cli] [web] [--clean]
// Any number of builds, and of commands that use their output, may run at once.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { writeBindingSource } from '../apps/daemon/src/mount/binding/source.ts';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const manifest = JSON.parse(fs.readFileSync(join(root, 'package.json'), 'utf8'));
const SHARED_SOURCES = [
  'packages/client/src',
  'packages/core/src',
  'packages/stores/src',
  'package.json',
  'pnpm-lock.yaml',
  'scripts/build.ts',
];
/** The package depends only on native modules, which cannot be bundled. */
const NATIVE_MODULES = Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies });
/** A process that is still running may yet import a chunk of the build that it started from. */
const KEEP_OLD_FILES_MS = 24 * 60 * 60 * 1000;

interface Target {
  sources: string[];
  /** The file that refers to all others. */
  entry: string;
  build(directory: string): Promise<void>;
}

const TARGETS: Record<string, Target> = {
  cli: {
    sources: ['apps/cli/src', 'apps/daemon/src', 'packages/machine/src', ...SHARED_SOURCES],
    entry: 'ffs.js',
    async build(outdir) {
      const { build } = await import('esbuild');
      await build({
        absWorkingDir: root,
        entryPoints: { ffs: 'apps/cli/src/main.ts', thread: 'apps/cli/src/threads/thread.ts' },
        outdir,
        bundle: true,
        splitting: true,
        format: 'esm',
        platform: 'node',
        // A CommonJS build that is imported lazily would have no named exports.
        mainFields: ['module', 'main'],
        target: 'node20.19',
        external: NATIVE_MODULES,
        logLevel: 'warning',
        // Bundled CommonJS packages call `require` for Node's own modules.
        banner: {
          js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
        },
      });
      fs.chmodSync(join(outdir, 'ffs.js'), 0o755);
      await writeBindingSource(join(outdir, 'fuse'));
    },
  },
  web: {
    sources: ['apps/web', ...SHARED_SOURCES],
    entry: 'index.html',
    async build(directory) {
      execFileSync(
        process.execPath,
        [
          'node_modules/vite/bin/vite.js',
          'build',
          '--logLevel',
          'warn',
          '--outDir',
          directory,
          '--emptyOutDir',
        ],
        {
          cwd: join(root, 'apps/web'),
          stdio: ['ignore', 2, 2],
        },
      );
    },
  },
};

function changedSince(path: string, time: number): boolean {
  const stat = fs.statSync(path, { throwIfNoEntry: false });
  if (!stat) return false;
  if (stat.mtimeMs > time) return true;
  const names = stat.isDirectory() ? fs.readdirSync(path) : [];
  return names.some((name) => name !== 'node_modules' && changedSince(join(path, name), time));
}

function filesBelow(directory: string): string[] {
  return fs
    .readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(directory, join(entry.parentPath, entry.name)));
}

/** Moves a build into place file by file, the entry last, so that what is there always works. */
function install(built: string, directory: string, entry: string, keepMs: number): void {
  const files = [...filesBelow(built).filter((file) => file !== entry), entry];
  for (const file of files) {
    fs.mkdirSync(dirname(join(directory, file)), { recursive: true });
    fs.renameSync(join(built, file), join(directory, file));
  }
  for (const file of filesBelow(directory).filter((file) => !files.includes(file))) {
    if (!changedSince(join(directory, file), Date.now() - keepMs))
      fs.rmSync(join(directory, file), { force: true });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Builds of one target take turns. The lock is a link to the id of the process that holds it. */
async function inTurn(name: string, work: () => Promise<void>): Promise<void> {
  const lock = join(dist, `.${name}-lock`);
  fs.mkdirSync(dist, { recursive: true });
  for (;;) {
    try {
      fs.symlinkSync(String(process.pid), lock);
      break;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
    const holder = await fs.promises.readlink(lock).catch(() => undefined);
    if (holder && !isRunning(Number(holder))) fs.rmSync(lock, { force: true });
    else await sleep(100);
  }
  await work().finally(() => fs.rmSync(lock, { force: true }));
}

const stampOf = (name: string) => join(dist, `.${name}-built`);

function isFresh(name: string): boolean {
  const { entry, sources } = TARGETS[name];
  const built =
    fs.existsSync(join(dist, name, entry)) && fs.statSync(stampOf(name), { throwIfNoEntry: false });
  return built ? !sources.some((path) => changedSince(join(root, path), built.mtimeMs)) : false;
}

async function rebuild(name: string, clean: boolean): Promise<void> {
  const target = TARGETS[name];
  const scratch = join(dist, `.building-${randomUUID()}`);
  fs.mkdirSync(scratch, { recursive: true });
  try {
    // The stamp is made first, so that an edit during the build counts as newer.
    fs.writeFileSync(join(scratch, 'stamp'), '');
    await target.build(join(scratch, name));
    install(join(scratch, name), join(dist, name), target.entry, clean ? 0 : KEEP_OLD_FILES_MS);
    fs.renameSync(join(scratch, 'stamp'), stampOf(name));
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { clean: { type: 'boolean' } },
});
try {
  for (const name of positionals.length > 0 ? positionals : Object.keys(TARGETS)) {
    if (!TARGETS[name])
      throw new Error(`Unknown target "${name}". Choose from ${Object.keys(TARGETS).join(', ')}.`);
    const isDue = () => values.clean || !isFresh(name);
    if (!isDue()) continue;
    await inTurn(name, async () => {
      // The build that this one waited for may have done the work.
      if (isDue()) await rebuild(name, values.clean ?? false);
    });
  }
} catch (error) {
  console.error(`The build failed: ${error instanceof Error ? error.message.split('\n')[0] : error}`);
  process.exitCode = 1;
}
