// Fills a simulated Flickr account with a sample volume and serves it. Arguments go to `ffs serve`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { startSimulator } from '../../packages/flickr-sim/src/index.ts';
import { buildLink } from '../../packages/stores/src/address/links.ts';
import { reviseSample, writeSample } from './sample.ts';

const PASSWORD = 'quiet harbour paper lantern morning';

const stop = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop.abort());

const home = await mkdtemp(join(tmpdir(), 'ffs-demo-'));
const sample = join(home, 'sample');
const simulator = await startSimulator({ dir: join(home, 'flickr'), range: true });

/** The demo neither sees nor touches the user's own sign-in, settings and state. */
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('FFS_'))),
  ...simulator.env,
  XDG_CONFIG_HOME: join(home, 'config'),
  XDG_STATE_HOME: join(home, 'state'),
  XDG_CACHE_HOME: join(home, 'cache'),
};

async function ffs(args: string[], password?: string, onLine?: (line: string) => void): Promise<void> {
  stop.signal.throwIfAborted();
  const child = spawn(join(import.meta.dirname, '../ffs'), ['--quiet', ...args], {
    env: { ...env, FFS_PASSWORD: password },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  stop.signal.addEventListener('abort', () => child.kill());
  createInterface(child.stdout).on('line', (line) => onLine?.(line));
  const [status] = await once(child, 'close');
  if (status !== 0) throw new Error(`"ffs ${args[0]}" ended with status ${status}.`);
}

function welcome(link: string): void {
  const visitorLink = buildLink({
    appUrl: link,
    store: `flickr:${simulator.userId}`,
    apiKey: simulator.apiKey,
    flickrUrl: simulator.url,
  });
  console.log(`Link:      ${link}\nPassword:  ${PASSWORD}\n`);
  console.log(`Read-only, as a visitor gets it straight from the simulated Flickr:\n${visitorLink}\n`);
  console.log('Ctrl-C ends the demo and throws its files away.');
}

try {
  console.error('Storing a sample volume in the Flickr simulator...');
  await writeSample(sample);
  await ffs(['init', 'flickr:'], PASSWORD);
  await ffs(['put', 'flickr:', sample, '/'], PASSWORD);
  await reviseSample(sample);
  await ffs(['put', 'flickr:', sample, '/'], PASSWORD);
  await ffs(['serve', 'flickr:', ...process.argv.slice(2)], undefined, welcome);
} catch (error) {
  if (!stop.signal.aborted) {
    console.error(`The demo stopped: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  }
} finally {
  await simulator.close();
  await rm(home, { recursive: true, force: true });
}
