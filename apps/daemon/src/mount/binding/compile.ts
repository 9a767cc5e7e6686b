import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { hasErrno } from '@ffs/machine';
import { cannotMount } from '../advice.ts';

const run = promisify(execFile);
const isMac = process.platform === 'darwin';

const INSTALL_A_COMPILER = isMac
  ? 'Install macFUSE (https://macfuse.io) and the command line tools (xcode-select --install).'
  : `This copy of FFS has no ready binding for ${process.arch}. Install a C compiler, such as with "sudo apt install gcc".`;

/** Every symbol comes from the Node that loads it, so a build is tied to no version of the C library. */
const LINUX_FLAGS = ['-nostdlib', '-fno-stack-protector', '-U_FORTIFY_SOURCE', '-Wl,-z,now', '-s', '-lgcc'];

/** The name of a build of these sources. Of `CFLAGS`, only definitions make another program of them. */
export async function buildName(sourceDirectory: string, arch: string): Promise<string> {
  const definitions = words(process.env.CFLAGS ?? '').filter((flag) => flag.startsWith('-D'));
  const hash = createHash('sha256').update([process.platform, ...definitions].join());
  const sources = (await readdir(sourceDirectory)).filter((name) => /\.[ch]$/.test(name));
  for (const name of sources.sort()) hash.update(await readFile(join(sourceDirectory, name)));
  return `fuse-${arch}_${hash.digest('hex').slice(0, 16)}.node`;
}

export async function compile(
  sourceDirectory: string,
  output: string,
  compiler = process.env.CC || 'cc',
): Promise<void> {
  const flags = [
    ...['-O2', '-pipe', '-shared', '-fPIC', '-fvisibility=hidden', '-DNODE_GYP_MODULE_NAME=fuse'],
    ...words(process.env.CFLAGS ?? ''),
    ...[sourceDirectory, ...nodeHeaders()].flatMap((directory) => ['-I', directory]),
    ...['-o', output, join(sourceDirectory, 'fuse-native.c')],
    ...(isMac ? ['-undefined', 'dynamic_lookup', ...(await macFuseFlags())] : LINUX_FLAGS),
  ];
  try {
    await run(compiler, flags, { env: { ...process.env, TMPDIR: dirname(output) } });
  } catch (error) {
    const lines = String((error as { stderr?: string }).stderr ?? error).split('\n');
    const cause = hasErrno(error, 'ENOENT')
      ? `there is no C compiler (${compiler})`
      : `the FUSE binding does not compile (${lines.find((line) => /error/.test(line)) ?? lines[0]})`;
    throw cannotMount(cause, INSTALL_A_COMPILER);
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

async function macFuseFlags(): Promise<string[]> {
  try {
    return words((await run('pkg-config', ['--cflags', '--libs', 'fuse'])).stdout);
  } catch {
    return ['-D_FILE_OFFSET_BITS=64', '-I/usr/local/include/fuse', '-L/usr/local/lib', '-lfuse', '-pthread'];
  }
}

function words(text: string): string[] {
  return text.split(/\s+/).filter((word) => word !== '');
}
