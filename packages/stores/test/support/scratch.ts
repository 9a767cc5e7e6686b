import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

/** Makes new empty folders, which go when the test file ends. */
export function scratchFolders(): () => string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'ffs-stores-')));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  return () => mkdtempSync(join(root, 'folder-'));
}

/** Enough to run programs, with none of this user's settings and little patience. */
export function bareEnvironment(home: string): Record<string, string | undefined> {
  return { PATH: process.env.PATH, HOME: home, FFS_RETRY_SECONDS: '0.2', AWS_EC2_METADATA_DISABLED: 'true' };
}
