import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { Features, transform } from 'lightningcss';
import { policy } from './policy.ts';

/** One classic script with everything that `entry` imports, and its style sheet if it has one. */
export async function bundle(entry: string, options: BuildOptions = {}) {
  const { outputFiles = [] } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    format: 'iife',
    target: 'es2022',
    outdir: 'unused',
    write: false,
    ...options,
  });
  const textOf = (extension: string) => outputFiles.find(({ path }) => path.endsWith(extension))?.text ?? '';
  return { script: textOf('.js'), style: textOf('.css') };
}

/** Vite does this for the site. Safari knows `light-dark()` only from 17.5 on. */
function forOlderBrowsers(style: string): string {
  const include = Features.LightDark | Features.Nesting;
  return transform({ filename: 'ffs.css', code: Buffer.from(style), minify: true, include }).code.toString();
}

const hashOf = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** The whole app as one page. Opened from a disk it can load no other file, not even a module worker. */
export async function singleFile(root: string): Promise<string> {
  // The HEIC decoder's licence wants it to be replaceable, so it is never part of a larger file.
  const external = ['libheif-js'];
  const worker = await bundle(join(root, 'src/worker/main.ts'), { external });
  const inlineWorker: Plugin = {
    name: 'inline-worker',
    setup: (context) =>
      context.onLoad({ filter: /worker-script\.ts$/ }, () => ({
        contents: `export const workerScript = ${JSON.stringify({ source: worker.script, type: 'classic' })};`,
      })),
  };
  const page = await bundle(join(root, 'src/main.tsx'), {
    external,
    plugins: [inlineWorker],
    jsx: 'automatic',
    loader: { '.woff2': 'dataurl' },
    define: { __SERVICE_WORKER__: 'false', 'process.env.NODE_ENV': '"production"' },
  });
  // Inside a script element, "<!--" changes how the HTML parser looks for its end.
  const script = page.script.replaceAll('<!--', '\\x3c!--');
  const style = forOlderBrowsers(page.style);
  const icon = await readFile(join(root, 'public/icon.svg'), 'base64');
  const template = await readFile(join(root, 'index.html'), 'utf8');
  return template
    .replace('{{policy}}', policy({ script: hashOf(script), style: hashOf(style), font: 'data:' }))
    .replace(/<link rel="(apple-touch-icon|manifest)".*/g, '')
    .replace('/icon.svg', `data:image/svg+xml;base64,${icon}`)
    .replace('</head>', () => `<style>${style}</style></head>`)
    .replace('<script type="module" src="/src/main.tsx"></script>', () => `<script>${script}</script>`);
}
