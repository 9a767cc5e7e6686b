// Compiles the FUSE binding for the package: for this processor, and for the others whose compiler is installed.
// Where the package has no build that fits, the first mount compiles one.
import { join } from 'node:path';
import { buildName, compile } from '../apps/daemon/src/mount/binding/compile.ts';

const CROSS_COMPILERS = { x64: 'x86_64-linux-gnu-gcc', arm64: 'aarch64-linux-gnu-gcc' };
const directory = join(import.meta.dirname, '../dist/cli/fuse');
const compilers: Record<string, string | undefined> =
  process.platform === 'linux' ? { ...CROSS_COMPILERS, [process.arch]: undefined } : {};

for (const [arch, compiler] of Object.entries(compilers)) {
  try {
    await compile(directory, join(directory, await buildName(directory, arch)), compiler);
  } catch (error) {
    const [cause] = (error as Error).message.replace('Cannot mount: ', '').split('. ');
    console.error(`On ${arch}, the first mount from this package will need a compiler: ${cause}.`);
  }
}
