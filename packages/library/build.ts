// Builds dist/library: the package's three entry points, each with its types.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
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
await bundle([source('index'), source('web')], { platform: 'browser', chunkNames: 'web-[name]-[hash]' });
await bundle([source('node')], {
  platform: 'node',
  chunkNames: 'node-[name]-[hash]',
  // Imported lazily, a package's CommonJS build would have no named exports.
  mainFields: ['module', 'main'],
  external: Object.keys(manifest.dependencies),
  // Bundled CommonJS packages call `require` for Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
});

// The native compiler writes declarations several times faster than the bundler's own would.
const declarations = mkdtempSync(join(tmpdir(), 'ffs-types-'));
const declarationOf = (file: string) => join(declarations, relative(root, file)).replace(/\.ts$/, '.d.ts');
try {
  const compiler = join(root, 'node_modules/.bin/tsc');
  execFileSync(compiler, ['--project', import.meta.dirname, '--outDir', declarations], { stdio: 'inherit' });
  const types = await rollup({
    input: ['index', 'node', 'web'].map(source).map(declarationOf),
    plugins: [
      {
        name: 'workspace-declarations',
        resolveId: (id) =>
          id.startsWith('@ffs/') ? declarationOf(fileURLToPath(import.meta.resolve(id))) : null,
      },
      dts(),
    ],
  });
  await types.write({ dir: outdir, chunkFileNames: 'types.d.ts' });
} finally {
  rmSync(declarations, { recursive: true });
}
