import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { stateDirectory } from './directories.ts';
import { readIfPresent, writePrivateFile } from './private-files.ts';

const SECRET_BYTES = 32;

/** What lets an open tab go on after a restart of the relay. It is made at the first call. */
export async function serveSecret(): Promise<Uint8Array> {
  const path = join(stateDirectory(), 'serve-secret');
  const kept = await readIfPresent(path);
  if (kept?.length === SECRET_BYTES) return kept;
  const secret = randomBytes(SECRET_BYTES);
  await writePrivateFile(path, secret);
  return secret;
}
