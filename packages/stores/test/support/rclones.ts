import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

const DEBIAN = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'ffs/debian-rclone/usr/bin');

/** The two that are tested, each with the PATH that finds it. */
export const RCLONES: [string, () => string][] = [
  ['the newest rclone', () => process.env.PATH ?? ''],
  [
    "Debian's rclone",
    () => {
      if (!existsSync(join(DEBIAN, 'rclone')))
        throw new Error(`${DEBIAN} has no rclone. scripts/test fetches it.`);
      return DEBIAN + delimiter + process.env.PATH;
    },
  ],
];
