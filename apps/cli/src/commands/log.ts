import { type PastState, refusal, type Stat } from '@ffs/core';
import type { Command } from 'commander';
import { type CommonOptions, storeCommand, volumePath, wholeNumber } from '../frame/command.ts';
import { table } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { featureOf, withVolume } from '../frame/session.ts';
import { formatCount, formatSize } from '../frame/units.ts';
import { formatExactTime } from '../history/moment.ts';
import { stateToJson, statToJson } from '../history/states.ts';

type State = PastState & { stat?: Stat };

export function register(program: Command): void {
  storeCommand(program, 'log', {
    summary: 'list versions and snapshots, newest first',
    details: 'With a path, it lists those in which the path changed. --at takes each time as it is shown.',
    examples: ['ffs log vault -n 10', 'ffs log vault /documents/report.odt'],
  })
    .argument('[path]', 'a file or folder, which may have been removed', volumePath)
    .option('-n, --limit <count>', 'show only the newest so many', wholeNumber('--limit', 1))
    .action(log);
}

function log(address: string, path: string | undefined, options: CommonOptions & { limit?: number }) {
  return withVolume(address, options, { readOnly: true }, async ({ volume, out }) => {
    out.progress('Reading the history');
    const states = await featureOf(volume, 'history').log(path);
    if (path !== undefined && states.length === 0 && !(await volume.stat(path))) {
      throw refusal('ENOENT', path, 'not in the volume, nor in any version or snapshot');
    }
    const shown = states.slice(0, options.limit);
    if (path === undefined) out.report(shown.map(stateToJson), table(shown.map(volumeRow), [1, 2]));
    else {
      const changes = shown.map((state, index) => ({ state, change: changeIn(state, states[index + 1]) }));
      out.report(
        changes.map(({ state, change }) => ({
          ...stateToJson(state),
          change,
          entry: statToJson(state.stat),
        })),
        table(
          changes.map(({ state, change }) => pathRow(state, change)),
          [2],
        ),
      );
    }
    if (states.length === 0 && !out.json) out.note('There are no versions or snapshots yet.');
  });
}

function changeIn(state: State, earlier: State | undefined): string {
  if (!state.stat) return 'removed';
  return earlier?.stat ? 'changed' : 'added';
}

function causeOf({ kind, name, message, device }: State): string {
  const cause = kind === 'snapshot' ? `snapshot ${quote(name)}` : message && quote(message);
  return [cause, device && `(on ${quote(device)})`].filter(Boolean).join(' ');
}

function volumeRow(state: State): string[] {
  return [
    formatExactTime(state.time),
    formatCount(state.files, 'file'),
    formatSize(state.bytes),
    causeOf(state),
  ];
}

function pathRow(state: State, change: string): string[] {
  return [formatExactTime(state.time), change, state.stat ? formatSize(state.stat.size) : '', causeOf(state)];
}
