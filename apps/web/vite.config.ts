import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig, type Plugin } from 'vite';
import { noticesOf } from '../../scripts/lib/licences.ts';
import { policy } from './build/policy.ts';
import { bundle, singleFile } from './build/single-file.ts';
import { APP_FILES, WORKER_PREFIX } from './src/offline/app-files.ts';

const root = fileURLToPath(new URL('.', import.meta.url));

const ffs: Plugin = {
  name: 'ffs',
  transformIndexHtml: (html) =>
    html.replace('{{policy}}', policy({ script: "'self'", style: "'self'", font: "'self'" })),
  async generateBundle() {
    const { script } = await bundle(join(root, 'src/streams/service-worker.ts'));
    this.emitFile({ type: 'asset', fileName: 'service-worker.js', source: script });
    this.emitFile({ type: 'asset', fileName: 'ffs.html', source: await singleFile(root) });
    // Vite's own list leaves out what only the worker uses.
    const notices = noticesOf(['apps/web'], 'This app may contain code from these packages.');
    this.emitFile({ type: 'asset', fileName: 'THIRD-PARTY-NOTICES.txt', source: notices });
  },
};

const appFiles: Plugin = {
  name: 'app-files',
  generateBundle: {
    order: 'post',
    handler(_, files) {
      const assets = Object.keys(files).filter((file) => file.startsWith('assets/'));
      this.emitFile({ type: 'asset', fileName: APP_FILES, source: JSON.stringify(assets.sort()) });
    },
  },
};

const workerNames = `${WORKER_PREFIX}[name]-[hash].js`;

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
  plugins: [ffs, appFiles],
  define: { __SERVICE_WORKER__: 'true' },
  worker: {
    format: 'es',
    rolldownOptions: {
      ...rolldownOptions,
      output: { entryFileNames: workerNames, chunkFileNames: workerNames },
    },
  },
  build: {
    outDir: join(root, '../../dist/web'),
    emptyOutDir: true,
    target: 'es2022',
    assetsInlineLimit: 0,
    // The word lists that judge a new password, which load only then.
    chunkSizeWarningLimit: 1800,
    rolldownOptions,
    modulePreload: { polyfill: false },
  },
});
