// Runs pjdfstest and fsx on a mount: posix-test [--operations 20000] [--seed 1]
import { parseArgs } from 'node:util';
import { CONFORMING, fsx, pjdfstest, REMOUNTING } from '../e2e/mount/conformance.ts';
import { MountLab } from '../e2e/mount/support.ts';
import buildOnce from '../e2e/support/build-once.ts';

const { values } = parseArgs({
  options: { operations: { type: 'string', default: '20000' }, seed: { type: 'string', default: '1' } },
});
const [operations, seed] = [Number(values.operations), Number(values.seed)];
if (![operations, seed].every((value) => Number.isInteger(value) && value >= 0)) {
  console.error('--operations and --seed take whole numbers, such as --operations 20000 --seed 1.');
  process.exit(2);
}

buildOnce();
const lab = new MountLab();
try {
  const mount = await lab.mount(await lab.store(), { flags: CONFORMING });
  for (const patterns of [REMOUNTING, []]) console.log((await pjdfstest(lab, mount.path, patterns)).report);
  await fsx(lab, mount.path, operations, seed);
  await mount.unmount();
  console.log(`fsx found nothing wrong in ${operations} operations.`);
} finally {
  await lab.remove();
}
