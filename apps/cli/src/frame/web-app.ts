import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { FfsError } from '@ffs/core';
import { parseWebAddress } from '@ffs/stores';

/** Where `ffs serve` listens if it can. Password managers go by the address, so it stays the same. */
export const USUAL_PORT = 7337;

/** The folder of the built web app. In a checkout it is built first if its sources have changed. */
export async function webAppDirectory(): Promise<string> {
  const root = packageRoot();
  const builder = join(root, 'scripts', 'build.ts');
  if (existsSync(builder) && existsSync(join(root, 'apps', 'web'))) {
    const child = spawn(process.execPath, ['--import', 'tsx', builder, 'web'], {
      cwd: root,
      stdio: ['ignore', 2, 2],
    });
    const [status] = await once(child, 'exit');
    if (status !== 0)
      throw new FfsError('unsupported', 'The web app could not be built. See the messages above.');
  }
  const directory = join(root, 'dist', 'web');
  if (existsSync(join(directory, 'index.html'))) return directory;
  throw new FfsError('unsupported', `The web app is missing from ${directory}. Install FFS again.`);
}

/** A site's address ends in a slash unless it names a page, or its scripts would be sought one folder up. */
export function siteAddress(text: string): string {
  const { origin, pathname } = parseWebAddress(text);
  return origin + (/(\/|\.html)$/.test(pathname) ? pathname : `${pathname}/`);
}

/** This file runs from `dist/cli` once bundled, and from `apps/cli/src/frame` otherwise. */
function packageRoot(): string {
  return join(
    dirname(fileURLToPath(import.meta.url)),
    import.meta.url.endsWith('.ts') ? '../../../..' : '../..',
  );
}
