import type { History } from '@ffs/core';
import type { Command } from 'commander';
import { type CommonOptions, defineCommand, storeCommand } from '../frame/command.ts';
import { table } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { featureOf, withVolume } from '../frame/session.ts';
import { formatCount, formatSize, formatTime } from '../frame/units.ts';
import { stateToJson } from '../history/states.ts';

export function register(program: Command): void {
  const group = defineCommand(program, 'snapshot', {
    summary: 'keep the present state under a name',
    details: 'A snapshot copies nothing, and stays until it is removed. Read it with --at NAME.',
    examples: [
      'ffs snapshot create vault before-upgrade',
      'ffs get vault /documents ./then --at before-upgrade',
      'ffs snapshot list vault',
      'ffs snapshot remove vault before-upgrade',
    ],
  });

  storeCommand(group, 'create', { summary: 'make a snapshot' })
    .argument('[name]', 'any name that a file could have (default: the date and time)')
    .action(create);

  storeCommand(group, 'list', { summary: 'list the snapshots, newest first' }).action(list);

  storeCommand(group, 'remove', {
    summary: 'remove a snapshot',
    details: '"ffs gc" then frees what nothing else holds.',
  })
    .argument('<name>', 'as "ffs snapshot list" shows it')
    .action((address: string, name: string, options: CommonOptions) =>
      withVolume(address, options, {}, async ({ volume, out }) => {
        await featureOf(volume, 'history').deleteSnapshot(name);
        out.summary({ removed: name }, [`Removed the snapshot ${quote(name)}.`]);
      }),
    );
}

async function snapshotsIn(history: History) {
  return (await history.log()).filter(({ kind }) => kind === 'snapshot');
}

/** Such as `2024-06-30-180000`, which needs no quoting in a shell. */
async function unusedName(history: History): Promise<string> {
  const taken = new Set((await snapshotsIn(history)).map(({ name }) => name));
  const stem = formatTime(Date.now()).replace(' ', '-').replaceAll(':', '');
  let name = stem;
  for (let count = 2; taken.has(name); count++) name = `${stem}-${count}`;
  return name;
}

function create(address: string, given: string | undefined, options: CommonOptions): Promise<void> {
  return withVolume(address, options, {}, async ({ volume, out }) => {
    const history = featureOf(volume, 'history');
    const name = given ?? (await unusedName(history));
    out.progress('Storing');
    await history.createSnapshot(name);
    const [made] = (await snapshotsIn(history)).filter((snapshot) => snapshot.name === name);
    out.summary(stateToJson(made), [
      `Made the snapshot ${quote(name)} of ${formatCount(made.files, 'file')} (${formatSize(made.bytes)}).`,
    ]);
  });
}

function list(address: string, options: CommonOptions): Promise<void> {
  return withVolume(address, options, { readOnly: true }, async ({ volume, out }) => {
    const snapshots = await snapshotsIn(featureOf(volume, 'history'));
    const rows = snapshots.map(({ name, time, files, bytes }) => [
      formatTime(time),
      formatCount(files, 'file'),
      formatSize(bytes),
      quote(name),
    ]);
    out.report(snapshots.map(stateToJson), table(rows, [1, 2]));
    if (rows.length === 0 && !out.json) out.note('There are no snapshots. "ffs log" lists the versions.');
  });
}
