import { PASSWORD, writeSeededFile } from '../../../e2e/support/index.ts';
import { figure } from '../harness/numbers.ts';
import { defineSuite } from '../harness/suite.ts';
import { remove, verifyCopy } from '../rigs/commands.ts';
import { writeSmallFiles } from '../rigs/data.ts';
import { FLICKR, recordTraffic, SLOW_LINE, SLOW_LINE_TEXT, traffic } from '../rigs/flickr.ts';

const FORMATS = { native: ['--redundancy', 'none'], classic: ['--format', 'classic'] };

export const classic = defineSuite({
  name: 'classic',
  title: 'Classic beside native',
  needs: [],
  sizes: { files: 100 },
  quick: { files: 6 },
  method: ({ files }) =>
    `The same commands in both formats, on ${SLOW_LINE_TEXT}. The tree has ${figure(files)} files of 4 KiB. Both are opened with the password, so the native times include its key derivation.`,
  targets: [],
  async run(bench) {
    const { world, sizes, turns } = bench;
    const tree = writeSmallFiles(world.folder(), sizes.files);
    const [file, copy] = [world.box.path('file'), world.box.path('copy')];
    writeSeededFile(file, 'file', 1_000_000);
    const steps = {
      'put 1 MB': ['put', file, '/file'],
      'put the tree': ['put', tree, '/tree'],
      'get the tree': ['get', '/tree', copy],
      mv: ['mv', '/file', '/moved'],
      rm: ['rm', '/moved'],
    };
    for (const [format, flags] of turns(Object.entries(FORMATS))) {
      const simulator = await world.simulator();
      const machine = world.box.machine({ ...simulator.env, FFS_PASSWORD: PASSWORD });
      await machine.ok(['init', FLICKR, ...flags]);
      simulator.configure(SLOW_LINE);
      for (const [step, [command, ...paths]] of Object.entries(steps)) {
        const counted = await traffic(simulator, () => machine.ok([command, FLICKR, ...paths]));
        recordTraffic(bench, `${format}: ${step}`, counted);
      }
      await verifyCopy(tree, copy);
      await remove(copy);
    }
  },
});
