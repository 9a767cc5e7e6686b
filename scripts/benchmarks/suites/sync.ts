import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { KIB, type Machine, namesIn, PASSWORD, waitFor } from '../../../e2e/support/index.ts';
import { figure, secondsOf } from '../harness/numbers.ts';
import { atLeast, atMost, type Bench, cell, defineSuite, ratio, under } from '../harness/suite.ts';
import { execute, GNU_TIME, meter, newVolume, settleDisk, timedFfs } from '../rigs/commands.ts';
import { noise } from '../rigs/data.ts';

const [FFS, BISYNC] = ['FFS', 'rclone bisync'];
const [FIRST, SECOND, NONE, ONE] = ['First run', 'First run of a second device', 'No change', 'One change'];
const [RENAME, FOLLOW] = ['A folder renamed', 'The same on the second device'];
const UPLOADS = `${ONE}, uploads`;
const [WATCH, WATCH_MEMORY] = [
  'An edit reaches the other device with --watch, s',
  'With --watch, peak memory, MiB',
];
const FILES_PER_FOLDER = 100;
const TOP_FOLDERS = 10;
const WATCHED_EDITS = 5;
const EDITED = 'top-1/folder-0/file-0';

function writeFiles(root: string, count: number): void {
  const next = noise();
  for (let top = 0; top < TOP_FOLDERS; top++) {
    for (let index = 0; index < count / TOP_FOLDERS; index++) {
      const folder = join(root, `top-${top}/folder-${Math.floor(index / FILES_PER_FOLDER)}`);
      if (index % FILES_PER_FOLDER === 0) mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, `file-${index}`), next(KIB));
    }
  }
}

function edit(root: string): string {
  const text = `edited at ${performance.now()}`;
  writeFileSync(join(root, EDITED), text);
  return text;
}

interface Device {
  machine: Machine;
  folder: string;
}

async function timeWatches({ record }: Bench, store: string, devices: Device[]): Promise<void> {
  const watches = devices.map(({ machine, folder }) => {
    const running = machine.start(['sync', store, folder, '/files', '--watch']);
    return { ...running, isReady: () => /agree|Changed/.test(running.output()) };
  });
  await waitFor('both watches', () => watches.every(({ isReady }) => isReady()));
  for (let count = 0; count < WATCHED_EDITS; count++) {
    await sleep(Math.random() * 3000);
    const text = edit(devices[0].folder);
    const read = () => execute(['cat', EDITED], devices[1].folder).catch(() => '');
    record(WATCH, FFS, await secondsOf(() => waitFor('the edit', async () => (await read()) === text)));
  }
  const peaks = watches.map(({ child }) =>
    Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1]),
  );
  record(WATCH_MEMORY, FFS, Math.max(...peaks) / 1024);
  for (const { child } of watches) child.kill();
  await Promise.all(watches.map(({ done }) => done));
}

export const sync = defineSuite({
  name: 'sync',
  title: 'Sync against rclone bisync',
  needs: ['rclone', GNU_TIME],
  sizes: { files: 100_000 },
  quick: { files: 5000 },
  method: ({ files }) =>
    `\`ffs sync\` with a password on a folder store, against \`rclone bisync\` with its defaults to a plain folder, which neither encrypts nor keeps history. There are ${figure(files)} files of 1 KiB, ${FILES_PER_FOLDER} to a folder, and the renamed folder holds a tenth of them.`,
  targets: [
    ...[NONE, ONE].map((work) =>
      atLeast(`Sync against rclone bisync, ${work.toLowerCase()}`, 2, '×', ratio(`${work}, s`, BISYNC, FFS)),
    ),
    atMost('Sync of one change', 1, 'uploads', cell(UPLOADS, FFS)),
    atMost(
      'Sync of a renamed folder, data copied on both devices',
      0,
      'KiB',
      (median) => median(`${RENAME}, copied, KiB`, FFS) + median(`${FOLLOW}, copied, KiB`, FFS),
    ),
    atMost('An edit reaches the other device with --watch', 10, 's', cell(WATCH, FFS)),
    under('Sync, memory', 512, 'MiB', (median) =>
      Math.max(
        median(WATCH_MEMORY, FFS),
        ...[FIRST, SECOND, NONE, ONE, RENAME, FOLLOW].map((work) => median(`${work}, peak memory, MiB`, FFS)),
      ),
    ),
  ],
  async run(bench) {
    const { world, sizes, record, turns } = bench;
    const [a, b, mirror, store] = ['a', 'b', 'mirror', 'store'].map((name) => world.box.path(name));
    writeFiles(a, sizes.files);
    mkdirSync(mirror);
    const first = { machine: await newVolume(world, store), folder: a };
    const second = { machine: world.box.machine({ FFS_PASSWORD: PASSWORD }), folder: b };
    first.machine.env.FFS_PASSWORD = PASSWORD;

    const note = (work: string, column: string, { seconds, cpuSeconds, peakMib }: Record<string, number>) => {
      record(`${work}, s`, column, seconds);
      record(`${work}, CPU time, s`, column, cpuSeconds);
      record(`${work}, peak memory, MiB`, column, peakMib);
    };
    async function ffs(work: string | undefined, { machine, folder } = first) {
      await settleDisk(store);
      const before = new Set(namesIn(store));
      const { stdout, ...usage } = await timedFfs(machine, ['sync', store, folder, '/files', '--json']);
      const { bytes, uploadedBytes } = JSON.parse(stdout);
      if (work) note(work, FFS, usage);
      if (work === ONE) record(UPLOADS, FFS, namesIn(store).filter((name) => !before.has(name)).length);
      if (work === RENAME || work === FOLLOW) {
        record(`${work}, copied, KiB`, FFS, bytes / KIB);
        record(`${work}, uploaded, KiB`, FFS, uploadedBytes / KIB);
      }
    }
    const home = world.folder();
    async function bisync(work: string, ...flags: string[]) {
      await settleDisk(store);
      const { under, usage } = meter(home);
      const command = under([
        'rclone',
        'bisync',
        a,
        mirror,
        '--exclude',
        '/.ffs-sync/**',
        '--quiet',
        ...flags,
      ]);
      const seconds = await secondsOf(() => execute(command, home));
      note(work, BISYNC, { seconds, ...usage() });
    }

    await ffs(FIRST);
    await ffs(SECOND, second);
    await bisync(FIRST, '--resync');
    for (const program of turns([ffs, bisync])) await program(NONE);
    for (const _ of turns([ONE])) {
      edit(a);
      await ffs(ONE);
      await bisync(ONE);
    }
    await ffs(undefined, second);
    renameSync(join(a, 'top-0'), join(a, 'renamed'));
    await ffs(RENAME);
    await ffs(FOLLOW, second);
    await bisync(RENAME);
    await timeWatches(bench, store, [first, second]);
    await execute(['diff', '--recursive', '--brief', '--exclude=.ffs-sync', a, b], '/');
  },
});
