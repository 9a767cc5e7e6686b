import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { mkdtemp, readdir, readFile, rename, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { FfsError } from '@ffs/core';
import { cacheDirectory, hasErrno, makePrivateDirectory } from '@ffs/machine';
import type { Addon } from './addon.ts';

const run = promisify(execFile);
const isMac = process.platform === 'darwin';

const WHAT_TO_INSTALL = isMac
  ? 'Install macFUSE (https://macfuse.io) and the command line tools (xcode-select --install).'
  : `Install FUSE, the headers of libfuse 2 and a C compiler:
  Debian, Ubuntu:  sudo apt install fuse3 libfuse-dev gcc
  Fedora:          sudo dnf install fuse fuse-devel gcc
  Arch:            sudo pacman -S fuse2 gcc`;

export function cannotMount(cause: string, advice = WHAT_TO_INSTALL): FfsError {
  return new FfsError(
    'unsupported',
    `Cannot mount: ${cause}. ${advice}\nThe other commands work without this.`,
  );
}

/**
 * Loads the binding, which is compiled from `sourceDirectory` the first time. With `keep` false a new
 * build is deleted as soon as it is loaded, and is made in memory where the system offers that.
 */
export async function loadAddon(sourceDirectory: string, keep: boolean): Promise<Addon> {
  if (!isMac && process.platform !== 'linux')
    throw cannotMount('this system has no FUSE', 'Use "ffs serve".');
  if (!existsSync(sourceDirectory)) {
    throw cannotMount(
      'this copy of FFS was built without fuse-native',
      'Install it with its optional dependencies.',
    );
  }
  const cached = join(cacheDirectory(), `fuse-${await fingerprint(sourceDirectory)}.node`);
  try {
    return load(cached);
  } catch {
    // It has not been built yet, or the libfuse that it was built against is gone.
  }
  const places = [...(keep ? [cacheDirectory()] : []), ...(isMac ? [] : ['/dev/shm']), tmpdir()];
  let failure: unknown;
  for (const place of places) {
    try {
      return await buildIn(place, sourceDirectory, place === cacheDirectory() ? cached : undefined);
    } catch (error) {
      if (error instanceof FfsError) throw error;
      // The place is read-only, or does not let programs run.
      failure = error;
    }
  }
  throw cannotMount(
    `the FUSE binding does not load (${failure instanceof Error ? failure.message : failure})`,
  );
}

function load(path: string): Addon {
  return createRequire(import.meta.url)(path);
}

async function fingerprint(directory: string): Promise<string> {
  const hash = createHash('sha256').update(
    [process.arch, process.versions.modules, process.env.CFLAGS].join(),
  );
  for (const name of (await readdir(directory)).sort()) hash.update(await readFile(join(directory, name)));
  return hash.digest('hex').slice(0, 16);
}

async function buildIn(place: string, sourceDirectory: string, keepAs: string | undefined): Promise<Addon> {
  if (keepAs) await makePrivateDirectory(place);
  const scratch = await mkdtemp(join(place, 'ffs-build-'));
  try {
    const output = join(scratch, 'fuse.node');
    await compile(sourceDirectory, output);
    const addon = load(output);
    if (keepAs) await rename(output, keepAs);
    return addon;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function compile(sourceDirectory: string, output: string): Promise<void> {
  const compiler = process.env.CC || 'cc';
  const flags = [
    ...['-O2', '-pipe', '-shared', '-fPIC', '-fvisibility=hidden', '-DNODE_GYP_MODULE_NAME=fuse'],
    ...(isMac ? ['-undefined', 'dynamic_lookup'] : []),
    ...words(process.env.CFLAGS ?? ''),
    ...[sourceDirectory, ...nodeHeaders()].flatMap((directory) => ['-I', directory]),
    ...['-o', output, join(sourceDirectory, 'fuse-native.c')],
    ...(await libfuseFlags()),
    '-lm',
  ];
  try {
    await run(compiler, flags, { env: { ...process.env, TMPDIR: dirname(output) } });
  } catch (error) {
    if (hasErrno(error, 'ENOENT')) throw cannotMount(`there is no C compiler (${compiler})`);
    const lines = String((error as { stderr?: string }).stderr ?? error).split('\n');
    throw cannotMount(
      `the FUSE binding does not compile (${lines.find((line) => /error/.test(line)) ?? lines[0]})`,
    );
  }
}

/** A Node that uses shared libraries, as conda's and Homebrew's do, has their headers outside its own folder. */
function nodeHeaders(): string[] {
  const directory = join(dirname(dirname(realpathSync(process.execPath))), 'include', 'node');
  if (existsSync(join(directory, 'node_api.h')))
    return [directory, dirname(directory), ...(isMac ? ['/opt/homebrew/include'] : [])];
  throw cannotMount(
    `Node's headers are not in ${directory}`,
    'Install libnode-dev (Debian, Ubuntu) or nodejs-devel (Fedora), or use Node from nodejs.org.',
  );
}

async function libfuseFlags(): Promise<string[]> {
  try {
    return words((await run('pkg-config', ['--cflags', '--libs', 'fuse'])).stdout);
  } catch {
    const prefix = isMac ? '/usr/local' : '/usr';
    return ['-D_FILE_OFFSET_BITS=64', `-I${prefix}/include/fuse`, `-L${prefix}/lib`, '-lfuse', '-pthread'];
  }
}

function words(text: string): string[] {
  return text.split(/\s+/).filter((word) => word !== '');
}
