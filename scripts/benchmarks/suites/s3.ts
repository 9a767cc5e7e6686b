import { MIB, writeSeededFile } from '../../../e2e/support/index.ts';
import { startS3 } from '../../../packages/stores/test/support/hosts.ts';
import { figure, secondsOf } from '../harness/numbers.ts';
import { atLeast, defineSuite, ratio } from '../harness/suite.ts';
import { execute, newVolume, remove, verifyCopy } from '../rigs/commands.ts';
import { writeSmallFiles } from '../rigs/data.ts';
import { rcloneCryptEnv } from '../rigs/disks.ts';
import { throttled } from '../rigs/line.ts';

const LINE = { mbit: 100, roundTripMs: 30 };
const RCLONE = 'rclone crypt';
const SMALL = ['Small files up, per s', 'Small files down, per s'];
const LARGE = ['Large file up, MiB/s', 'Large file down, MiB/s'];

type Transfer = (local: string, name: string) => Promise<unknown>;

const target = (limit: number) => (row: string) =>
  atLeast(`S3, ${row.split(',')[0].toLowerCase()}, against ${RCLONE}`, limit, '×', ratio(row, 'FFS', RCLONE));

export const s3 = defineSuite({
  name: 's3',
  title: 'S3 beside rclone crypt',
  needs: ['weed', 'rclone'],
  sizes: { files: 2000, mib: 256 },
  quick: { files: 200, mib: 32 },
  method: ({ files, mib }) =>
    `\`ffs put\` and \`get\` beside \`rclone copy\`, for ${figure(files)} files of 4 KiB and for one of ${figure(mib)} MiB. The line to the S3 server has ${LINE.mbit} Mbit/s each way and a round trip of ${LINE.roundTripMs} ms. rclone runs with its default of 4 transfers at once, and again with 32.`,
  targets: [...SMALL.map(target(10)), ...LARGE.map(target(0.9))],
  async run({ world, sizes, record, turns }) {
    const server = world.own(await startS3());
    const endpoint = await throttled(world, server.endpoint, LINE);
    const [large, copy] = [world.folder(), world.box.path('copy')];
    writeSeededFile(`${large}/file`, 'large', sizes.mib * MIB);
    const loads = [
      {
        name: 'small',
        local: writeSmallFiles(world.folder(), sizes.files),
        amount: sizes.files,
        rows: SMALL,
      },
      { name: 'large', local: large, amount: sizes.mib, rows: LARGE },
    ];

    async function ffs(store: string): Promise<Transfer[]> {
      const machine = await newVolume(world, store, { ...server.env, AWS_ENDPOINT_URL: endpoint });
      return [
        (local, name) => machine.ok(['put', store, local, `/${name}`]),
        (local, name) => machine.ok(['get', store, `/${name}`, local]),
      ];
    }
    const rclone =
      (transfers: number) =>
      async (store: string): Promise<Transfer[]> => {
        const crypt = await rcloneCryptEnv(world, store.replace('s3://', 'bucket:'));
        const env = { ...crypt, ...server.rcloneEnv('bucket', endpoint) };
        const run = (from: string, to: string) =>
          execute(['rclone', 'copy', `--transfers=${transfers}`, '--s3-no-check-bucket', from, to], '/', env);
        return [(local, name) => run(local, `secret:${name}`), (local, name) => run(`secret:${name}`, local)];
      };

    const contenders = { FFS: ffs, [RCLONE]: rclone(4), 'rclone, 32 at once': rclone(32) };
    for (const [column, prepare] of turns(Object.entries(contenders))) {
      const [up, down] = await prepare(server.newStore());
      for (const { name, local, amount, rows } of loads) {
        record(rows[0], column, amount / (await secondsOf(() => up(local, name))));
        record(rows[1], column, amount / (await secondsOf(() => down(copy, name))));
        await verifyCopy(local, copy);
        await remove(copy);
      }
    }
  },
});
