import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { FfsError } from '@ffs/core';
import { onWindows } from '@ffs/core/disk';
import { reasonOf } from '../contract/failures.ts';
import type { Connection, Environment } from '../network/connection.ts';
import { ERASING_VARIABLES } from './trash.ts';

/** An alias for the user's remote, whose own text may not fit in a URL. */
export const REMOTE = 'ffsstore:';

export interface Rclone {
  port: number;
  /** `user:password`, known to this process and to rclone alone. */
  auth: string;
  ended: Promise<unknown>;
  stop(): Promise<void>;
}

/** Kills rclone once our end of a pipe closes, so that it never outlives FFS, however that dies. */
const WATCHDOG = 'read -r _; kill -KILL "$1"';
const START_TIMEOUT_MS = 60_000;
const ARGUMENTS = [
  'rcd',
  '--rc-addr=127.0.0.1:0',
  '--rc-serve',
  '--ask-password=false',
  '--use-server-modtime',
  // FFS does the patient retrying.
  '--low-level-retries=2',
];
/** These would hide the line that names the port, or open the server to others. */
const OVERRULED = /^RCLONE_(RC|LOG|SYSLOG|QUIET|VERBOSE|USE_JSON_LOG|DRY_RUN|INTERACTIVE)(_|$)/;
/** These would leave images out of a listing, or keep a damaged one from being replaced. */
const SELECTING =
  /^RCLONE_((METADATA_)?(EXCLUDE|INCLUDE|FILTER)|FILES_FROM|HASH_FILTER|(MIN|MAX)_(AGE|SIZE|DEPTH)|IGNORE_EXISTING|IMMUTABLE|UPDATE|(COMPARE|COPY)_DEST)(_|$)/;
/** With `async`, rclone answers before Dropbox has the file, and drops its last batch when it is killed. */
const BATCHING = /^RCLONE_CONFIG_.+_BATCH_MODE$/;
/** FFS's passwords and sign-ins are none of rclone's business. */
const OWN = /^FFS_/;

function proxyVariables(proxy: URL | undefined): Environment {
  if (!proxy) return {};
  // Go leaves names to a SOCKS5 proxy in any case, and only lately learnt the `h`.
  const url = proxy.href.replace(/^socks5h:/, 'socks5:');
  const tunnel =
    proxy.protocol === 'socks5h:'
      ? {
          RCLONE_SFTP_SOCKS_PROXY: url.replace(/^socks5:\/\/|\/$/g, ''),
          RCLONE_FTP_SOCKS_PROXY: url.replace(/^socks5:\/\/|\/$/g, ''),
        }
      : { RCLONE_SFTP_HTTP_PROXY: url, RCLONE_FTP_HTTP_PROXY: url };
  const standard = {
    HTTP_PROXY: url,
    HTTPS_PROXY: url,
    http_proxy: url,
    https_proxy: url,
    NO_PROXY: '',
    no_proxy: '',
  };
  return { ...standard, ...tunnel, RCLONE_HTTP_PROXY: url };
}

/** Starts `rclone rcd` on loopback. It does not keep this process alive. */
export async function startRclone(remote: string, { env, proxy }: Connection): Promise<Rclone> {
  const password = randomBytes(24).toString('hex');
  const child = spawn('rclone', ARGUMENTS, {
    // Its own process group: Ctrl-C must leave it running for the last commit.
    // On Windows a hidden console does that, and a child that is not detached ends with its parent.
    detached: !onWindows,
    windowsHide: true,
    stdio: ['ignore', 'ignore', 'pipe'],
    env: {
      ...ERASING_VARIABLES,
      ...Object.fromEntries(
        Object.entries(env).filter(
          ([name]) => ![OVERRULED, SELECTING, BATCHING, OWN].some((kind) => kind.test(name)),
        ),
      ),
      ...proxyVariables(proxy),
      RCLONE_DROPBOX_BATCH_MODE: 'sync',
      RCLONE_RC_USER: 'ffs',
      RCLONE_RC_PASS: password,
      RCLONE_CONFIG_FFSSTORE_TYPE: 'alias',
      RCLONE_CONFIG_FFSSTORE_REMOTE: remote,
    },
  });
  if (child.pid === undefined) {
    const [cause] = await once(child, 'error');
    const next = 'Install it from rclone.org, and put it on the PATH.';
    throw new FfsError('unsupported', `This store needs rclone (${reasonOf(cause)}). ${next}`, { cause });
  }
  const watchdog = onWindows
    ? undefined
    : spawn('/bin/sh', ['-c', WATCHDOG, 'watchdog', String(child.pid)], {
        detached: true,
        env: {},
        stdio: ['pipe', 'ignore', 'ignore'],
      });
  child.once('exit', () => watchdog?.kill('SIGKILL'));
  const ended = once(child, 'close');
  const handles = [child, child.stderr as Socket, ...(watchdog ? [watchdog, watchdog.stdin as Socket] : [])];
  async function stop(): Promise<void> {
    for (const handle of handles) handle.ref();
    child.kill('SIGKILL');
    await ended;
  }

  let log = '';
  const timer = setTimeout(stop, START_TIMEOUT_MS);
  const port = await new Promise<number | undefined>((resolve) => {
    child.stderr.on('data', (text) => {
      log = (log + text).slice(-2000);
      const match = /Serving remote control on \[?http:\/\/127\.0\.0\.1:(\d+)\//.exec(log);
      if (match) resolve(Number(match[1]));
    });
    void ended.then(() => resolve(undefined));
  });
  clearTimeout(timer);
  if (port === undefined) {
    const reason = log.trim().split('\n').at(-1) || 'it gave no reason';
    throw new FfsError('unreachable', `rclone did not start: ${reason}`);
  }
  for (const handle of handles) handle.unref();
  return { port, auth: `ffs:${password}`, ended, stop };
}
