import { MIB, writeSeededFile } from '../../../e2e/support/index.ts';
import { startS3 } from '../../../packages/stores/test/support/hosts.ts';
import { figure, secondsOf } from '../harness/numbers.ts';
import { atLeast, defineSuite, ratio } from '../harness/suite.ts';
import { remove, verifyCopy } from '../rigs/commands.ts';
import { throttled } from '../rigs/line.ts';

const [ONE, THREE, WITH_SLOW] = ['one store', 'three members', 'three and a slow one'];
/** Each member's share of the full rate. */
const POOLS = { [ONE]: [1], [THREE]: [1, 1, 1], [WITH_SLOW]: [1, 1, 1, 0.1] };
const ROUND_TRIP_MS = 30;

const rowOf = (command: string) => `${command}, MiB/s`;

export const pools = defineSuite({
  name: 'pools',
  title: 'Pools',
  needs: ['weed'],
  sizes: { mib: 512, mbit: 80 },
  quick: { mib: 96 },
  method: ({ mib, mbit }) =>
    `\`put\` and \`get\` of a file of ${figure(mib)} MiB, with no redundancy. Each member is an S3 store behind a line of its own, with ${figure(mbit)} Mbit/s each way and a round trip of ${ROUND_TRIP_MS} ms. The slow member has a tenth of that rate.`,
  targets: ['put', 'get'].flatMap((command) => [
    atLeast(`Pool of three against one store, \`${command}\``, 2.5, '×', ratio(rowOf(command), THREE, ONE)),
    atLeast(
      `Pool with a slow member against without, \`${command}\``,
      0.9,
      '×',
      ratio(rowOf(command), WITH_SLOW, THREE),
    ),
  ]),
  async run({ world, sizes, record, turns }) {
    const s3 = world.own(await startS3());
    const [original, copy] = [world.box.path('original'), world.box.path('copy')];
    writeSeededFile(original, 'large', sizes.mib * MIB);
    async function member(share: number): Promise<string> {
      const line = await throttled(world, s3.endpoint, {
        mbit: share * sizes.mbit,
        roundTripMs: ROUND_TRIP_MS,
      });
      return `${s3.newStore()}?endpoint=${line}`;
    }
    for (const [name, shares] of turns(Object.entries(POOLS))) {
      const members = await Promise.all(shares.map(member));
      const machine = world.box.machine(s3.env);
      const store = members.length > 1 ? 'members' : members[0];
      if (members.length > 1) await machine.ok(['pool', 'create', store, ...members]);
      await machine.init(store, ['--redundancy', 'none']);
      for (const [command, ...paths] of [
        ['put', original, '/file'],
        ['get', '/file', copy],
      ]) {
        record(
          rowOf(command),
          name,
          sizes.mib / (await secondsOf(() => machine.ok([command, store, ...paths]))),
        );
      }
      await verifyCopy(original, copy);
      await remove(copy);
    }
  },
});
