import { FfsError, type History, type Moment, refusal, type Volume } from '@ffs/core';
import type { Command } from 'commander';
import { type CommonOptions, storeCommand, volumePath } from '../frame/command.ts';
import { quote } from '../frame/quote.ts';
import { featureOf, withVolume } from '../frame/session.ts';
import { formatExactTime, momentOf } from '../history/moment.ts';

interface RestoreOptions extends CommonOptions {
  to?: string;
  overwrite?: boolean;
}

export function register(program: Command): void {
  storeCommand(program, 'restore', {
    summary: 'bring back an earlier state of a file or folder',
    details:
      'It works inside the volume and copies no data; "ffs get --at" fetches the past to this machine. ' +
      'A folder becomes exactly what it was. What is replaced stays in the history.',
    examples: [
      'ffs restore vault /removed-by-mistake.txt',
      'ffs restore vault /documents --at monday',
      'ffs restore vault /report.odt --at 2h --to /report-earlier.odt',
    ],
  })
    .argument('<path>', 'what to bring back', volumePath)
    .option('--at <when>', 'a snapshot, a time or an age (default: the last state of a removed path)')
    .option('--to <path>', 'restore under this path, and leave the original as it is', volumePath)
    .option('--overwrite', 'replace what is at the path of --to')
    .action(restore);
}

function restore(address: string, path: string, { at, ...options }: RestoreOptions): Promise<void> {
  return withVolume(address, options, {}, async ({ volume, out }) => {
    const history = featureOf(volume, 'history');
    const target = options.to ?? path;
    if (target !== path && !options.overwrite && (await volume.stat(target))) {
      const message = `${target}: already exists. Give --to a new path, or add --overwrite to replace it.`;
      throw new FfsError('EEXIST', message, { path: target });
    }
    const moment = at === undefined ? await lastSeen(volume, history, path) : await momentOf(history, at);
    out.progress('Restoring');
    const [state] = await history.restoreAll([{ moment, path, target }], { overwrite: true });
    const source = state.kind === 'version' ? formatExactTime(state.time) : quote(state.name);
    out.summary({ path, to: target, from: state.name }, [
      `Restored ${quote(path)} from ${source}${target === path ? '' : ` as ${quote(target)}`}.`,
    ]);
  });
}

/** The newest state in which a path that is now gone existed. */
async function lastSeen(volume: Volume, history: History, path: string): Promise<Moment> {
  if (await volume.stat(path)) {
    const message = `${path}: still exists, so say which state to restore with --at. "ffs log" lists them.`;
    throw new FfsError('usage', message, { path });
  }
  const last = (await history.log(path)).find(({ stat }) => stat);
  if (last) return last.name;
  throw refusal('ENOENT', path, 'not in any version or snapshot');
}
