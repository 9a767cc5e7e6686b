import { execFileSync } from 'node:child_process';
import { REPOSITORY } from '../../support/index.ts';

/** Tests and benchmarks run the built command and the built app. */
export default function build(): void {
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts'], {
    cwd: REPOSITORY,
    stdio: 'inherit',
  });
}
