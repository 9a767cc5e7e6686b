import { execFile } from 'node:child_process';
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { REPOSITORY, type Sandbox } from '../support/index.ts';

/** What any computer with Node and git has. There is no pnpm, compiler or FUSE among them. */
const BARE_PROGRAMS =
  'node npm git sh env basename cmp cp dirname find ln mkdir readlink rm sed sleep uname'.split(' ');

export async function run(cwd: string, env: NodeJS.ProcessEnv, [file, ...args]: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)(file, args, { cwd, env, maxBuffer: 1 << 26 }).catch(
    (error) => {
      throw new Error(`${error.message}\n${error.stdout}`);
    },
  );
  return stdout;
}

/** A folder for a PATH, with only these of the machine's programs. */
export function folderWith(box: Sandbox, programs: string[]): string {
  const bin = box.folder(`bin-with-${programs[0]}`);
  const folders = (process.env.PATH ?? '').split(delimiter);
  for (const name of programs) {
    const found = folders.map((folder) => join(folder, name)).find(existsSync);
    if (!found) throw new Error(`${name} is not on PATH.`);
    symlinkSync(found, join(bin, name));
  }
  return bin;
}

/** The user's own environment, which says how to reach the registry, with only the bare programs on its PATH. */
export function bareEnvironment(box: Sandbox): NodeJS.ProcessEnv {
  const bin = folderWith(box, BARE_PROGRAMS);
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(NODE_PATH|NODE_ENV|npm_.*)$/.test(name),
  );
  return { ...Object.fromEntries(inherited), PATH: bin, npm_config_prefer_offline: 'true' };
}

/** A new repository with the checkout's files as they are now, and nothing installed or built. */
export async function freshClone(box: Sandbox, name: string): Promise<string> {
  const clone = box.folder(name);
  const git = (cwd: string, ...args: string[]) => run(cwd, process.env, ['git', ...args]);
  const listing = await git(REPOSITORY, 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of listing.split('\0').filter((file) => file && existsSync(join(REPOSITORY, file)))) {
    cpSync(join(REPOSITORY, file), join(clone, file));
  }
  const identity = [
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.test',
    '-c',
    'commit.gpgsign=false',
  ];
  await git(clone, 'init', '--quiet');
  await git(clone, 'add', '--all');
  await git(clone, ...identity, 'commit', '--quiet', '--no-verify', '--message', 'Snapshot');
  return clone;
}
