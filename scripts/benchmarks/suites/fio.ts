import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MIB } from '../../../e2e/support/index.ts';
import { figure } from '../harness/numbers.ts';
import { defineSuite } from '../harness/suite.ts';
import { execute } from '../rigs/commands.ts';
import { DISK_PROGRAMS, onEachDisk } from '../rigs/disks.ts';
import { capSentence } from '../rigs/workloads.ts';

const FILE_MIB = [1, 16, 256];
const BUFFERS = { '4 KiB': '4k', '1 MiB': '1m' };

/** The jobs of each mount, with fio's name for the pattern. Only the last may write, as it ends with the unmount. */
const MOUNTS: Record<string, string>[] = [
  { write: 'write' },
  { read: 'read', reread: 'read', 'random read, warm': 'randread', 'random write, warm': 'randwrite' },
  { 'random read, cold': 'randread', 'mixed, warm': 'randrw' },
  { rewrite: 'write' },
  { 'random write, cold': 'randwrite' },
  { 'mixed, cold': 'randrw' },
];

interface Report {
  jobs: Record<'read' | 'write', { io_bytes: number }>[];
}

/** fio's own clock stops before the last `close`. So this one runs from the job's start to fio's end. */
async function runJob(scratch: string, options: Record<string, string | number>) {
  const all = {
    name: 'job',
    'output-format': 'json',
    ioengine: 'psync',
    thread: 1,
    disk_util: 0,
    clocksource: 'clock_gettime',
    openfiles: 1,
    file_service_type: 'sequential',
    create_on_open: 1,
    fallocate: 'none',
    invalidate: 0,
    refill_buffers: 1,
    // Equal bytes in two jobs would be stored once.
    randrepeat: 0,
    randseed: Date.now(),
    exec_prerun: 'date +%s%3N',
    ...options,
  };
  const output = await execute(['fio', ...Object.entries(all).map((pair) => `--${pair.join('=')}`)], scratch);
  const seconds = (Date.now() - Number(readFileSync(join(scratch, 'job.prerun.txt'), 'utf8'))) / 1000;
  const [{ read, write }] = (JSON.parse(output.slice(output.indexOf('{'))) as Report).jobs;
  return { mib: (read.io_bytes + write.io_bytes) / MIB, seconds, wrote: write.io_bytes > 0 };
}

export const fio = defineSuite({
  name: 'fio',
  title: 'Mount: fio',
  needs: [...DISK_PROGRAMS, 'fio'],
  sizes: { largest: 256, least: 64, cap: 0 },
  quick: { largest: 1, least: 16, cap: 0.5 },
  method: ({ least, cap }) =>
    `MiB/s by file size, buffer size and pattern, with \`open\`, \`close\` and fio's own exit included, which is what limits the plain disk. Smaller files come in a set of ${figure(least)} MiB. Mixed is half random reads and half random writes. Write, rewrite, read and the cold jobs start on a fresh mount; reread and the warm jobs follow a job that read the same files.${capSentence(cap)}${cap > 0 ? ' The first write and the first read always run to their end.' : ''}`,
  targets: [],
  async run(bench) {
    const { world, sizes, record } = bench;
    const scratch = world.folder();
    for (const mib of FILE_MIB.filter((mib) => mib <= sizes.largest)) {
      for (const [buffer, bs] of Object.entries(BUFFERS)) {
        const files = { bs, filesize: `${mib}m`, nrfiles: Math.ceil(sizes.least / mib) };
        await onEachDisk(bench, { rewrites: true }, async ({ name, mount }) => {
          for (const jobs of MOUNTS) {
            const { path, unmount } = await mount();
            const directory = join(path, 'fio');
            mkdirSync(directory, { recursive: true });
            const done = [];
            for (const [job, rw] of Object.entries(jobs)) {
              const runtime = job === 'write' || job === 'read' ? 0 : `${sizes.cap * 1000}ms`;
              done.push({ job, ...(await runJob(scratch, { ...files, directory, rw, runtime })) });
            }
            const ending = await unmount();
            for (const { job, mib: moved, seconds, wrote } of done) {
              record(`${mib} MiB, ${buffer}, ${job}`, name, moved / (seconds + (wrote ? ending : 0)));
            }
          }
        });
      }
    }
  },
});
