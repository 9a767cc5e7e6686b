// Kills a mount under load, many times: crash-test [--kills 500] [--seed 1]
import { parseArgs } from 'node:util';
import { crashDrill } from '../e2e/mount/crash-drill.ts';
import buildOnce from '../e2e/support/build-once.ts';

/** Each volume takes this many, which keeps its store within a few gigabytes. */
const KILLS_PER_VOLUME = 50;

const { values } = parseArgs({
  options: { kills: { type: 'string', default: '500' }, seed: { type: 'string', default: '1' } },
});
const [kills, firstSeed] = [Number(values.kills), Number(values.seed)];
if (!Number.isInteger(kills) || kills < 1 || !Number.isInteger(firstSeed)) {
  console.error('--kills and --seed take whole numbers, such as --kills 500 --seed 1.');
  process.exit(2);
}

buildOnce();
for (let done = 0, seed = firstSeed; done < kills; seed++) {
  const batch = Math.min(KILLS_PER_VOLUME, kills - done);
  const { steps } = await crashDrill(batch, seed);
  done += batch;
  console.log(`${done} of ${kills} kills: seed ${seed} lost nothing in ${steps} writes`);
}
