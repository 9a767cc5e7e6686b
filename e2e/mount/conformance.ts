// The two POSIX suites. They need root, and `ensure_posix_suites` of scripts/lib installs them.
import { chmodSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type MountLab, shell } from './support.ts';

/** Owners must be shown as they are, and other users let in. */
export const CONFORMING = ['--keep-owners', '--allow-other'];

const AS_ROOT = process.getuid?.() === 0 ? '' : 'sudo -n';

/** The cases that remount read-only. They must run alone, since others leave a file open for writing. */
export const REMOUNTING = ['erofs'];

const pjdfstestSettings = (remounts: boolean) => `
[features]
posix_fallocate = {}
rename_ctime = {}
utime_now = {}
utimensat = {}
[settings]
naptime = 0.02
allow_remount = ${remounts}
[dummy_auth]
entries = [["daemon", "daemon"], ["bin", "bin"]]
`;

const FSX = `
flen = 1500000
[opsize]
max = 300000
[weights]
close_open = 2
invalidate = 2
fsync = 1
fdatasync = 1
posix_fallocate = 2
punch_hole = 5
sendfile = 2
posix_fadvise = 2
copy_file_range = 2
`;

function settings(lab: MountLab, text: string): string {
  const path = join(lab.folder(), 'settings.toml');
  writeFileSync(path, text);
  return path;
}

/** Runs the cases whose names hold one of the patterns, or all. It throws if one fails. */
export async function pjdfstest(lab: MountLab, mountPoint: string, patterns: string[] = []) {
  chmodSync(lab.sandbox.root, 0o755);
  // Its remounts must go to the kernel, and not to FUSE's helper, which would start a program called ffs.
  const bin = lab.folder();
  writeFileSync(join(bin, 'mount'), '#!/bin/sh\nexec /bin/mount --internal-only "$@"\n', { mode: 0o755 });
  const script = `${AS_ROOT} env "PATH=$1:$PATH" pjdfstest --path "$PWD" "\${@:2}"`;
  const options = [
    '--configuration-file',
    settings(lab, pjdfstestSettings(patterns === REMOUNTING)),
    '--secondary-fs',
    lab.folder(),
  ];
  const report = await shell(mountPoint, script, bin, ...options, ...patterns);
  return { report, passed: Number(/ (\d+) passed/.exec(report)?.[1]) };
}

/** Makes random changes to a file, and throws if a read differs from its own copy. Gives the file's name. */
export async function fsx(lab: MountLab, mountPoint: string, operations: number, seed: number) {
  const file = join(mountPoint, `fsx-${seed}`);
  const options = ['-f', settings(lab, FSX), '-N', `${operations}`, '-S', `${seed}`, '-P', lab.folder()];
  await shell(mountPoint, 'fsx "$@"', ...options, file);
  return basename(file);
}
