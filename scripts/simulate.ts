import { parseArgs } from 'node:util';
import { simulate } from '../packages/core/test/simulation/simulate.ts';

const { values } = parseArgs({
  options: {
    first: { type: 'string', default: '1' },
    seeds: { type: 'string', default: '10000' },
    verbose: { type: 'boolean', default: false },
  },
});
const [first, count] = [Number(values.first), Number(values.seeds)];
if (!Number.isInteger(first) || !Number.isInteger(count) || count < 1) {
  console.error('Usage: scripts/simulate [--first SEED] [--seeds COUNT] [--verbose]');
  process.exit(2);
}

let failed = 0;
for (let seed = first; seed < first + count; seed++) {
  try {
    await simulate(seed, values.verbose ? console.log : undefined);
  } catch (error) {
    failed++;
    console.log(`seed ${seed}:`, values.verbose ? error : String(error).split('\n')[0]);
  }
}
console.log(`${count - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
