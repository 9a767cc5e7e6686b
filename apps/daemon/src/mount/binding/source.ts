import { copyFile, cp, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** It is an optional dependency: without it everything but the mount still builds. */
function findFuseNative(): string | undefined {
  try {
    return createRequire(import.meta.url).resolve('fuse-native/fuse-native.c');
  } catch {
    return undefined;
  }
}

/** Gathers the C of the binding: our own files, and fuse-native with the patch that pnpm has applied. */
export async function writeBindingSource(directory: string): Promise<void> {
  const fuseNative = findFuseNative();
  if (!fuseNative) return;
  const macros = createRequire(fuseNative).resolve('napi-macros/napi-macros.h');
  const { version, license, author } = JSON.parse(
    await readFile(join(dirname(fuseNative), 'package.json'), 'utf8'),
  );
  const credit = `// From fuse-native ${version} by ${author}, ${license} licence. Patched for FFS.\n`;

  await cp(fileURLToPath(new URL('native', import.meta.url)), directory, { recursive: true });
  await writeFile(join(directory, 'fuse-native.c'), credit + (await readFile(fuseNative, 'utf8')));
  await copyFile(macros, join(directory, 'napi-macros.h'));
  await copyFile(join(dirname(macros), 'LICENSE'), join(directory, 'LICENSE.napi-macros'));
}
