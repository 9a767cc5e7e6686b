import { figure, secondsOf } from '../harness/numbers.ts';
import { defineSuite } from '../harness/suite.ts';
import { execute } from '../rigs/commands.ts';
import { copyHeaders } from '../rigs/data.ts';
import { againstGocryptfs, DISK_PROGRAMS, onEachDisk } from '../rigs/disks.ts';

const [UNTAR, STATUS] = ['Untar, s', 'git status, s'];

/** So that the index stays valid after unpacking, and `status` only looks at sizes and times. */
const GIT_SETTINGS = {
  'core.checkStat': 'minimal',
  'core.trustCtime': 'false',
  'core.fileMode': 'false',
  'core.compression': '1',
  'user.name': 'Benchmark',
  'user.email': 'benchmark@example.org',
};

async function packRepository(tree: string, archive: string): Promise<void> {
  const git = (...args: string[]) => execute(['git', ...args], tree);
  // Git reads a file again if it is as new as the index.
  await execute(['find', '.', '-exec', 'touch', '--date=2020-01-01', '{}', '+'], tree);
  await git('init', '--template=');
  for (const setting of Object.entries(GIT_SETTINGS)) await git('config', ...setting);
  await git('add', '.');
  await git('-c', 'gc.auto=0', 'commit', '--message=Headers');
  await git('repack', '-ad', '--window=0');
  await execute(['tar', '--create', '--file', archive, '.'], tree);
}

export const sourceTree = defineSuite({
  name: 'source-tree',
  title: 'Mount: untar and git status',
  needs: [...DISK_PROGRAMS, 'git', 'tar'],
  sizes: { headers: 5000 },
  quick: { headers: 500 },
  method: ({ headers }) =>
    `\`tar\` unpacks a Git repository of the first ${figure(headers)} files of \`/usr/include\`. Then \`git status\` runs on a fresh mount.`,
  targets: [againstGocryptfs('untar', UNTAR, 1), againstGocryptfs('git status', STATUS, 1)],
  async run(bench) {
    const { world, sizes, record } = bench;
    const archive = world.box.path('tree.tar');
    await packRepository(copyHeaders(world.folder(), sizes.headers), archive);
    await onEachDisk(bench, { rewrites: true }, async ({ name, mount }) => {
      const writer = await mount();
      const untar = ['tar', '--extract', '--no-same-owner', '--file', archive, '--one-top-level=tree'];
      const seconds = await secondsOf(() => execute(untar, writer.path));
      record(UNTAR, name, seconds + (await writer.unmount()));

      const reader = await mount();
      const status = async () => {
        const changes = await execute(
          ['git', '-C', 'tree', '--no-optional-locks', 'status', '-s'],
          reader.path,
        );
        if (changes) throw new Error(`The tree changed on ${name}:\n${changes}`);
      };
      record(STATUS, name, await secondsOf(status));
      await reader.unmount();
    });
  },
});
