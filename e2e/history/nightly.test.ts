import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newVolume } from '../cli/volume.ts';
import { REPOSITORY, writeTree } from '../support/index.ts';

test("the backup unit's commands store and check a folder, and find leads to what was deleted from it", async () => {
  const { ffs, key } = await newVolume();
  writeTree(ffs.home, { 'Documents/Tax 2024.ods': 'sums', 'Documents/other': '', 'ffs/store.password': key });
  const unit = readFileSync(join(REPOSITORY, 'packaging/ffs-backup@.service'), 'utf8');
  const specifiers: Record<string, string> = { i: 'store', h: ffs.home, E: ffs.home, H: 'laptop', '%': '%' };
  const lines = (name: string) =>
    [...unit.matchAll(new RegExp(`^${name}=(.*)`, 'gm'))].map(([, line]) =>
      line.replace(/%(.)/g, (_, letter) => specifiers[letter]),
    );
  async function night(): Promise<string> {
    let printed = '';
    for (const line of lines('ExecStart')) {
      const script = `export ${lines('Environment')}; printf '%s\\n' ${line}`;
      const [, , ...args] = spawnSync('sh', ['-c', script], { encoding: 'utf8' })
        .stdout.trimEnd()
        .split('\n');
      printed += (await ffs.ok(args, { env: { FFS_PASSWORD: undefined } })).stdout;
    }
    return printed;
  }
  await night();
  rmSync(join(ffs.home, 'Documents/Tax 2024.ods'));
  expect(await night()).toMatch(/The contents of \d of \d+ images .* were read; the rest is not verified/);

  expect(await ffs.ok(['find', 'store', '*.ods'])).toMatchObject({
    stdout: '',
    stderr: expect.stringMatching(/--history/),
  });
  const { stdout } = await ffs.ok(['find', 'store', '-i', 'tax*', '--history']);
  const [when, , path] = stdout.trimEnd().split(/ {2,}/);
  expect(path).toBe('/laptop/Documents/Tax 2024.ods');
  expect((await ffs.ok(['cat', 'store', path, '--at', when])).stdout).toBe('sums');
});
