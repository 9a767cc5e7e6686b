import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { served } from './support.ts';

test('litmus passes its five suites, with no warning', async () => {
  const { server, errors } = await served();
  // It leaves its logs in the working directory.
  const cwd = mkdtempSync(join(tmpdir(), 'ffs-litmus-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const { stdout } = await promisify(execFile)('litmus', ['-k', server.url, server.user, server.password], {
    cwd,
  });
  const summaries = [...stdout.matchAll(/summary for `(\w+)': of (\d+) tests run: (\d+) passed/g)];
  expect(
    summaries.map(([, suite, run, passed]) => `${suite} ${Number(run) - Number(passed)}`),
    stdout,
  ).toEqual(['basic 0', 'copymove 0', 'props 0', 'locks 0', 'http 0']);
  expect(stdout).not.toMatch(/WARNING|SKIPPED/);
  expect(errors).toEqual([]);
});
