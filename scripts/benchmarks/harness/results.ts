import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { arch, cpus, tmpdir, totalmem, type } from 'node:os';
import { join } from 'node:path';
import { REPOSITORY } from '../../../e2e/support/index.ts';
import type { Sizes } from './suite.ts';

export interface Result {
  suite: string;
  /** The command that repeats it. */
  command: string;
  commit: string;
  hardware: string;
  versions: string[];
  sizes: Sizes;
  runs: number;
  /** Every sample, by row and column. */
  samples: Record<string, Record<string, number[]>>;
}

export const QUIET_PEERS = {
  CRYFS_FRONTEND: 'noninteractive',
  CRYFS_NO_UPDATE_CHECK: 'true',
  AWS_EC2_METADATA_DISABLED: 'true',
};

const VERSIONED: Record<string, [name: string, flag: string]> = {
  gocryptfs: ['gocryptfs', '--version'],
  cryfs: ['CryFS', '--version'],
  rclone: ['rclone', 'version'],
  restic: ['restic', 'version'],
  weed: ['SeaweedFS', 'version'],
  fio: ['fio', '--version'],
  chromium: ['Chromium', '--version'],
};

function versionOf(program: string): string[] {
  if (!VERSIONED[program]) return [];
  const [name, flag] = VERSIONED[program];
  const { stdout } = spawnSync(program, [flag], {
    encoding: 'utf8',
    env: { ...process.env, ...QUIET_PEERS },
  });
  return [`${name} ${/\d+(\.\d+)+/.exec(stdout)?.[0] ?? 'of unknown version'}`];
}

export function conditions(programs: string[]): Pick<Result, 'commit' | 'hardware' | 'versions'> {
  const output = (program: string, ...args: string[]) =>
    execFileSync(program, args, { cwd: REPOSITORY, encoding: 'utf8' }).trim();
  const disk = output('df', '--output=fstype', tmpdir()).split('\n')[1];
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB of memory`;
  return {
    commit: output('git', 'rev-parse', '--short', 'HEAD'),
    hardware: `${cpus().length} cores of ${cpus()[0].model}, ${memory}, ${disk}, ${type()} on ${arch()}`,
    versions: [`Node ${process.versions.node}`, ...programs.flatMap(versionOf)],
  };
}

export function saveResult(folder: string, result: Result): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${result.suite}.json`), `${JSON.stringify(result, null, 2)}\n`);
}
