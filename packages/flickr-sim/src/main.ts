import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { parseFlags, USAGE } from './flags.ts';
import { startSimulator } from './simulator.ts';

/** Scripts wait for this file, so it must never be seen half written. */
async function writeAtomically(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(`${path}.part`, text, { mode: 0o600 });
  await rename(`${path}.part`, path);
}

async function main(): Promise<void> {
  const { help, envFile, options } = parseFlags(process.argv.slice(2));
  if (help) return console.log(USAGE);
  const simulator = await startSimulator(options);
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => simulator.close());
  const lines = Object.entries(simulator.env).map(([name, value]) => `export ${name}=${value}\n`);
  if (envFile) await writeAtomically(envFile, lines.join(''));
  else process.stdout.write(lines.join(''));
  console.error(`The Flickr simulator is at ${simulator.url}, with its images at ${simulator.cdnUrl}.`);
}

main().catch((error: Error) => {
  console.error(`flickr-sim: ${error.message}\nSee flickr-sim --help.`);
  process.exit(2);
});
