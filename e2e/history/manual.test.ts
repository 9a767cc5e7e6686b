import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, imagesIn, MIB, PASSWORD, REPOSITORY, seededBytes, writeTree } from '../support/index.ts';
import { Lab } from './support.ts';

const lab = new Lab();

function blockIn(page: string, language: string): string {
  const text = readFileSync(join(REPOSITORY, 'docs', page), 'utf8');
  return text.split(`\`\`\`${language}\n`)[1].split('```')[0];
}

test("the manual's crontab lines make a backup that its drill restores", async () => {
  const { store, key } = await lab.vault();
  const home = writeTree(lab.box.path('my home'), {
    '.vault-password': `${PASSWORD}\n`,
    'Documents/letter.txt': 'Dear reader',
    'Documents/scans/page.bin': seededBytes('page', MIB),
  });
  symlinkSync('../gone', join(home, 'Documents/broken link'));
  const bin = lab.box.folder('bin');
  writeFileSync(join(bin, 'ffs'), `#!/bin/sh\nexec node '${CLI}' "$@"\n`, { mode: 0o755 });
  // Cron gives a job no more than this, and no terminal.
  const env = { HOME: home, PATH: `${bin}:${dirname(process.execPath)}:/usr/bin:/bin` };
  const run = (shell: string, script: string, input = '') =>
    spawnSync(shell, ['-c', script], { env, input, cwd: home, encoding: 'utf8' });
  expect(run('sh', `ffs name add vault '${store}'`).status).toBe(0);

  const jobs = blockIn('backup.md', 'crontab').trimEnd().split('\n');
  expect(jobs).toHaveLength(3);
  for (const job of jobs) {
    // Cron would turn a percent sign into a line break.
    expect(job).toMatch(/^([\d*]+ ){5}[^%]+$/);
    expect(run('sh', job.split(' ').slice(5).join(' '))).toMatchObject({ status: 0, stdout: '', stderr: '' });
  }

  rmSync(store, { recursive: true });
  const drill = () => run('bash', blockIn('recovery.md', 'bash'), `${key}\n`);
  expect(drill()).toMatchObject({ status: 0, stdout: expect.stringContaining('The drill succeeded.') });
  // Without its newest commit the copy is a sound, earlier volume, which only the files give away.
  rmSync(imagesIn(join(home, 'vault-copy'))[0].path);
  expect(drill()).toMatchObject({ status: 1, stdout: expect.not.stringContaining('succeeded') });
});
