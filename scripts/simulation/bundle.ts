import { mkdir, mkdtemp, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Replaces a piece of source text. The file's path starts below `packages`. */
export type Substitution = [file: string, text: string, replacement: string];

/** A file as the substitutions leave it. Throws unless each text occurs exactly once. */
export async function substituted(file: string, substitutions: Substitution[]): Promise<string> {
  let source = await readFile(join(ROOT, 'packages', file), 'utf8');
  for (const [, text, replacement] of substitutions.filter(([other]) => other === file)) {
    const parts = source.split(text);
    if (parts.length !== 2)
      throw new Error(`${file} has this text ${parts.length - 1} times, not once: ${text}`);
    source = parts.join(replacement);
  }
  return source;
}

/** Builds the worker into a new folder, which the caller removes. It lies where the native packages can be found. */
export async function bundleWorker(substitutions: Substitution[]): Promise<string> {
  const changed = new Map<string, string>();
  for (const [file] of substitutions) changed.set(file, await substituted(file, substitutions));
  const cache = join(ROOT, 'node_modules', '.cache');
  await mkdir(cache, { recursive: true });
  const outfile = join(await mkdtemp(join(cache, 'simulation-')), 'worker.mjs');
  await build({
    entryPoints: [join(ROOT, 'scripts/simulation/worker.ts')],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    sourcemap: true,
    external: ['sharp', 'koffi', '@node-rs/argon2'],
    banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
    plugins: [
      {
        name: 'substitute',
        setup: ({ onLoad }) =>
          onLoad({ filter: /\.ts$/ }, ({ path }) => {
            const file = relative(join(ROOT, 'packages'), path);
            const contents = changed.get(file);
            changed.delete(file);
            return contents === undefined ? undefined : { contents, loader: 'ts' };
          }),
      },
    ],
  });
  if (changed.size > 0) throw new Error(`The simulation does not load ${[...changed.keys()]}.`);
  return outfile;
}
