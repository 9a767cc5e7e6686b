// Builds dist/library: the package's three entry points, each with its types.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';
import manifest from '../../package.json' with { type: 'json' };

const root = join(import.meta.dirname, '../..');
const outdir = join(root, 'dist/library');
const source = (name: string) => join(import.meta.dirname, 'src', `${name}.ts`);
const errorsSource = join(root, 'packages/core/src/errors.ts');

/** Node and browsers get separate bundles, but `instanceof FfsError` has to hold across all of them. */
const sharedErrors: Plugin = {
  name: 'shared-errors',
  setup(bundler) {
    bundler.onResolve({ filter: /\/errors\.ts$/ }, ({ path, resolveDir }) =>
      join(resolveDir, path) === errorsSource ? { path: './errors.js', external: true } : undefined,
    );
  },
};

function bundle(entryPoints: string[], options: BuildOptions) {
  return build({
    entryPoints,
    outdir,
    absWorkingDir: root,
    bundle: true,
    splitting: true,
    format: 'esm',
    target: 'es2023',
    logLevel: 'warning',
    plugins: [sharedErrors],
    ...options,
  });
}

rmSync(outdir, { recursive: true, force: true });
await bundle([errorsSource], { plugins: [] });
await bundle([source('index'), source('web')], { platform: 'browser' });
await bundle([source('node')], {
  platform: 'node',
  external: Object.keys(manifest.dependencies),
  // Bundled CommonJS packages call `require` for Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
});

const types = await rollup({
  input: ['index', 'node', 'web'].map(source),
  plugins: [dts({ tsconfig: join(root, 'tsconfig.json'), includeExternal: ['@ffs/core', '@ffs/stores'] })],
});
await types.write({ dir: outdir });
await types.close();
