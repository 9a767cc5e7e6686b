import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { type Finding, note, ok, type Verdict } from '@ffs/stores/doctor';
import { describeError } from '../frame/exit.ts';

const PATIENCE_MS = 20_000;

/** The version that an optional program gives for itself. */
async function checkProgram(name: string, flag: string, use: string): Promise<Verdict> {
  try {
    const { stdout } = await promisify(execFile)(name, [flag], { timeout: PATIENCE_MS });
    return ok(/v?\d+\.\d+\S*/.exec(stdout.split('\n')[0])?.[0] ?? 'Installed.');
  } catch (error) {
    const isAbsent = (error as NodeJS.ErrnoException).code === 'ENOENT';
    return note(`${isAbsent ? 'Not on the PATH' : `"${name} ${flag}" fails`}. Install it for ${use}.`);
  }
}

async function checkFuse(trace: boolean): Promise<Verdict> {
  try {
    await (await import('@ffs/daemon/mount')).requireFuse(trace);
    return ok('Ready to mount.');
  } catch (error) {
    return note(describeError(error));
  }
}

/** A Node that is too old has been refused before this runs. The rest is optional. */
export async function examineMachine(report: (finding: Finding) => void, trace: boolean): Promise<void> {
  report({ check: 'node', ...ok(process.version) });
  report({ check: 'fuse', ...(await checkFuse(trace)) });
  report({ check: 'rclone', ...(await checkProgram('rclone', 'version', 'rclone: stores')) });
  report({ check: 'ffmpeg', ...(await checkProgram('ffmpeg', '-version', 'thumbnails of videos')) });
}
