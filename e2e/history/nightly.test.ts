import { randomBytes } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newVolume } from '../cli/volume.ts';
import { boundByModes, REPOSITORY, writeTree } from '../support/index.ts';

test("the backup unit's commands store and check a folder, also past an unreadable file, find leads to what was deleted from it, and damage is not forgotten", async () => {
  const { ffs, key, store } = await newVolume();
  writeTree(ffs.home, {
    'Documents/Tax 2024.ods': 'sums',
    'Documents/other': randomBytes(3_000_000),
    'ffs/store.password': key,
  });
  const unit = readFileSync(join(REPOSITORY, 'packaging/ffs-backup@.service'), 'utf8');
  const specifiers: Record<string, string> = { i: 'store', h: ffs.home, E: ffs.home, H: 'laptop', '%': '%' };
  const lines = (name: string) =>
    [...unit.replaceAll('\\\n', ' ').matchAll(new RegExp(`^${name}=(.*)`, 'gm'))].map(([, line]) =>
      line.replace(/%(.)/g, (_, letter) => specifiers[letter]),
    );
  const start = lines('ExecStart')[0].replaceAll('$$', '$');
  function night(settings = '') {
    const under = ([node, cli]: string[]) => {
      writeTree(ffs.home, { 'bin/ffs': `#!/bin/sh\nexec '${node}' '${cli}' "$@"` });
      chmodSync(join(ffs.home, 'bin/ffs'), 0o755);
      return boundByModes([
        'sh',
        '-c',
        `export PATH="$HOME/bin:$PATH" ${lines('Environment').join(' ')} ${settings}; exec ${start}`,
      ]);
    };
    return ffs.run([], { env: { FFS_PASSWORD: undefined }, under });
  }
  const stdout = expect.stringMatching(/The contents of \d of \d+ images .* were read/);
  expect(await night()).toMatchObject({ status: 0, stdout });
  rmSync(join(ffs.home, 'Documents/Tax 2024.ods'));
  chmodSync(join(ffs.home, 'Documents/other'), 0);
  expect(await night()).toMatchObject({ status: 1, stdout });

  expect(await ffs.ok(['find', 'store', '*.ods'])).toMatchObject({
    stdout: '',
    stderr: expect.stringMatching(/--history/),
  });
  const found = await ffs.ok(['find', 'store', '-i', 'tax*', '--history']);
  const [when, , path] = found.stdout.trimEnd().split(/ {2,}/);
  expect(path).toBe('/laptop/Documents/Tax 2024.ods');
  expect((await ffs.ok(['cat', 'store', path, '--at', when])).stdout).toBe('sums');

  const [image] = readdirSync(store)
    .map((name) => join(store, name))
    .sort((a, b) => statSync(b).size - statSync(a).size);
  const sound = readFileSync(image);
  writeFileSync(image, Buffer.from(sound).fill(0, 20_000, 20_100));
  expect(await night('BACKUP_CHECK=100%')).toMatchObject({ status: 5 });
  // As on a night when the check does not happen upon it.
  writeFileSync(image, sound);
  expect(await night()).toMatchObject({ status: 5, stderr: expect.stringContaining('ffs/store.damaged') });
});
