import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig, type Plugin } from 'vite';
import { policy } from './build/policy.ts';
import { bundle, singleFile } from './build/single-file.ts';

const root = fileURLToPath(new URL('.', import.meta.url));

const ffs: Plugin = {
  name: 'ffs',
  transformIndexHtml: (html) =>
    html.replace('{{policy}}', policy({ script: "'self'", style: "'self'", font: "'self'" })),
  async generateBundle() {
    const { script } = await bundle(join(root, 'src/streams/service-worker.ts'));
    this.emitFile({ type: 'asset', fileName: 'service-worker.js', source: script });
    this.emitFile({ type: 'asset', fileName: 'ffs.html', source: await singleFile(root) });
  },
};

const rolldownOptions = {
  // The page takes only errors and links from our packages; the rest of them belongs to the worker.
  treeshake: {
    moduleSideEffects: [{ test: /packages.(core|stores).src|@noble|@scure|lru-cache/, sideEffects: false }],
  },
  checks: { moduleLevelDirective: false, ineffectiveDynamicImport: false, pluginTimings: false },
};

export default defineConfig({
  root,
  base: './',
  plugins: [ffs],
  define: { __SERVICE_WORKER__: 'true' },
  worker: { format: 'es', rolldownOptions },
  build: {
    outDir: join(root, '../../dist/web'),
    emptyOutDir: true,
    target: 'es2022',
    assetsInlineLimit: 0,
    // The word lists that judge a new password, which load only then.
    chunkSizeWarningLimit: 1800,
    license: { fileName: 'THIRD-PARTY-NOTICES.md' },
    rolldownOptions,
    modulePreload: { polyfill: false },
  },
});
