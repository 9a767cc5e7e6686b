import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createVolume, openVolume } from '@ffs/core';
import { nodePlatform as platform } from '@ffs/core/node';
import { openPublicStore, parseLink, relayInfo, relayStore } from '@ffs/stores/browser';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { PASSWORD, REPOSITORY, Sandbox, waitFor } from '../support/index.ts';

const box = new Sandbox();
afterAll(() => box.remove());

/** Runs `scripts/start` until it has printed `pattern`, and gives the pattern's groups. */
async function start(args: string[], env: NodeJS.ProcessEnv, pattern: RegExp) {
  const child = spawn(join(REPOSITORY, 'scripts/start'), [...args, '--port', '0'], { cwd: box.root, env });
  onTestFinished(() => void child.kill());
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const)
    child[name].on('data', (piece) => (output[name] += piece));
  const printed = await waitFor('the link', () => {
    if (child.exitCode !== null) throw new Error(output.stderr);
    return pattern.exec(output.stdout);
  });
  async function stop(): Promise<void> {
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([0, null]);
  }
  return { groups: printed.slice(1), stop };
}

test('scripts/start serves a folder store that lasts from run to run', async () => {
  const { env } = box.machine();
  const link = /^(http:\S+)#token=(\S+)\n/;
  const first = await start([], env, link);
  const [url, token] = first.groups;
  const address = join(String(env.HOME), '.local/share/ffs/store');
  expect((await relayInfo(url, token)).store).toMatchObject({ address, empty: true });
  await (await createVolume(await relayStore(url, token), PASSWORD, { platform })).close();
  await first.stop();

  const second = await start([], env, link);
  expect((await relayInfo(second.groups[0], second.groups[1])).store?.empty).toBe(false);
  await second.stop();
});

test('scripts/start --demo prints links and a password that open the sample, and leaves nothing behind', async () => {
  const { env } = box.machine();
  const demo = await start(
    ['--demo'],
    env,
    /Link: +(\S+)#token=(\S+)\nPassword: +([^\n]+)\n.*\n(http\S+)\n/s,
  );
  const [url, token, password, visitorLink] = demo.groups;
  const { store: address = '', apiKey, flickrUrl } = parseLink(visitorLink);
  for (const store of [await relayStore(url, token), await openPublicStore({ address, apiKey, flickrUrl })]) {
    const volume = await openVolume(store, { password }, { platform });
    expect((await volume.stat('/Photos/Dunes.jpg'))?.hasThumbnail).toBe(true);
    expect(await volume.history?.log('/Documents/Packing list.md')).toHaveLength(2);
    await volume.close();
  }
  await demo.stop();
  expect(readdirSync(String(env.TMPDIR)).filter((name) => name.startsWith('ffs-'))).toEqual([]);
});

describe('the set-up', () => {
  /** A checkout whose `node` and `pnpm` are stand-ins, so that it can be given any version and any failure. */
  function checkout(name: string, nodeVersion: string) {
    const root = box.folder(name);
    const bin = box.folder(name, 'bin');
    box.folder(name, 'node_modules');
    cpSync(join(REPOSITORY, 'scripts/lib'), join(root, 'lib'), { recursive: true });
    const write = (file: string, text: string) => writeFileSync(join(root, file), text, { mode: 0o755 });
    write('package.json', '{ "packageManager": "pnpm@10.1.2" }');
    write('pnpm-lock.yaml', 'first');
    write('installs', '');
    write('bin/node', `#!/bin/sh\necho ${nodeVersion}`);
    write(
      'bin/pnpm',
      '#!/bin/sh\necho 10.1.2\n[ "$1" != install ] || { printf x >> installs; [ ! -e offline ]; }',
    );
    const env = { ...box.machine().env, ROOT: root, PATH: `${bin}:${process.env.PATH}` };
    const launch = () =>
      spawnSync('sh', ['-euc', '. "$ROOT/lib/setup.sh"; echo ran'], { env, encoding: 'utf8' });
    return { write, launch, installs: () => readFileSync(join(root, 'installs')).length };
  }

  test.each(['v8.17.0', 'v18.20.4', 'v20.9.0', 'v20.18.3', 'v22.1.0'])(
    'refuses Node %s and says which it needs',
    (version) => {
      const { status, stdout, stderr } = checkout(version, version).launch();
      expect([status, stdout]).toEqual([1, '']);
      expect(stderr).toContain(`This is Node ${version}. FFS needs Node 20.19 or later`);
    },
  );

  test.each(['v20.19.0', 'v22.12.0', 'v100.0.0'])(
    'takes Node %s, and keeps off standard output',
    (version) => {
      expect(checkout(version, version).launch()).toMatchObject({ status: 0, stdout: 'ran\n' });
    },
  );

  test('installs once for each lockfile, and again after a failure', () => {
    const { write, launch, installs } = checkout('a folder with spaces', 'v20.19.0');
    launch();
    launch();
    expect(installs()).toBe(1);
    write('pnpm-lock.yaml', 'second');
    write('offline', '');
    expect(launch()).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('Could not install'),
    });
    launch();
    expect(installs()).toBe(3);
  });
});
