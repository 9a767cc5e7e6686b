import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type CORSRule,
  CreateBucketCommand,
  ListObjectVersionsCommand,
  PutBucketCorsCommand,
  PutBucketVersioningCommand,
  S3Client,
} from '@aws-sdk/client-s3';
import { openStore } from '../../src/index.ts';

const KEYS = { accessKey: 'test-access-key', secretKey: 'test-secret-key' };
const READER_KEYS = { accessKey: 'reader-access-key', secretKey: 'reader-secret-key' };
const BUCKETS = { private: 'vault', public: 'gallery' };
const PORTS = ['master', 'volume', 'filer', 's3'].flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);
const START_TIMEOUT_MS = 120_000;

export interface S3Server {
  endpoint: string;
  /** All that FFS needs to sign in. */
  env: Record<string, string>;
  /** The same, with keys that may only list and read. */
  readerEnv: Record<string, string>;
  /** A private bucket whose CORS rules allow no page, until they are set. */
  newBucket(): Promise<{
    name: string;
    setCors(rules: CORSRule[]): Promise<void>;
    keepVersions(): Promise<unknown>;
    /** Markers of deletions count too. */
    versionCount(): Promise<number>;
  }>;
  /** The address of a new, empty store. */
  newStore(): string;
  /** The same in a bucket that anyone may read, with the address that a browser opens. */
  newPublicStore(): { address: string; url: string };
  /** The settings of an rclone remote with this name that leads here. */
  rcloneEnv(name: string, endpoint?: string): Record<string, string>;
  close(): Promise<void>;
}

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

function launch(folder: string, ports: number[]) {
  const identities = [
    { name: 'owner', credentials: [KEYS], actions: ['Admin', 'Read', 'Write', 'List'] },
    { name: 'reader', credentials: [READER_KEYS], actions: ['Read', 'List'] },
    { name: 'anonymous', actions: [`Read:${BUCKETS.public}`, `List:${BUCKETS.public}`] },
  ];
  writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities }));
  const flags = {
    ...Object.fromEntries(PORTS.map((flag, index) => [flag, ports[index]])),
    dir: folder,
    ip: '127.0.0.1',
    'ip.bind': '127.0.0.1',
    'master.telemetry': false,
    'master.electionTimeout': '200ms',
    'master.heartbeatInterval': '50ms',
    'volume.max': 100,
    'volume.minFreeSpace': '10MiB',
    'filer.localSocket': join(folder, 'filer.sock'),
    s3: true,
    's3.config': join(folder, 's3.json'),
    's3.localSocket': join(folder, 's3.sock'),
    's3.port.iceberg': 0,
  };
  const options = Object.entries(flags).map(([flag, value]) => `-${flag}=${value}`);
  const env = { PATH: process.env.PATH, HOME: folder, TMPDIR: folder, AWS_EC2_METADATA_DISABLED: 'true' };
  const child = spawn('weed', ['server', ...options], {
    cwd: folder,
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const state = { log: '', ended: false };
  child.stderr.on('data', (text) => {
    state.log = (state.log + text).slice(-4000);
  });
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  const ended = once(child, 'close')
    .catch((error) => {
      state.log = `${error}. Install SeaweedFS, or run scripts/test, which fetches it.`;
    })
    .finally(() => {
      state.ended = true;
      process.off('exit', kill);
    });
  async function stop(): Promise<void> {
    kill();
    await ended;
  }
  return { state, stop };
}

/** It is ready once both buckets take an object. */
async function isReady(env: Record<string, string>): Promise<boolean> {
  try {
    for (const bucket of Object.values(BUCKETS)) {
      const store = await openStore(`s3://${bucket}/probe`, {
        create: true,
        env: { ...env, FFS_RETRY_SECONDS: '0' },
      });
      await store.put('probe', new Uint8Array(100_000)).finally(() => store.close?.());
    }
    return true;
  } catch {
    return false;
  }
}

/** Starts a real S3 server, SeaweedFS, on loopback. It idles for some 15 s before its first upload. */
export async function startS3(attempts = 3): Promise<S3Server> {
  const folder = mkdtempSync(join(tmpdir(), 'ffs-s3-'));
  const ports = await freePorts(PORTS.length);
  const endpoint = `http://127.0.0.1:${ports[PORTS.indexOf('s3.port')]}`;
  const env = {
    AWS_ACCESS_KEY_ID: KEYS.accessKey,
    AWS_SECRET_ACCESS_KEY: KEYS.secretKey,
    AWS_REGION: 'us-east-1',
    AWS_ENDPOINT_URL: endpoint,
    AWS_EC2_METADATA_DISABLED: 'true',
  };
  const { state, stop } = launch(folder, ports);
  async function close(): Promise<void> {
    await stop();
    rmSync(folder, { recursive: true, force: true });
    // weed puts these in /tmp whatever it is told.
    for (const [index, flag] of PORTS.entries()) {
      rmSync(`/tmp/seaweedfs-${flag.split('.')[0]}-grpc-${ports[index]}.sock`, { force: true });
    }
  }
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!(await isReady(env))) {
    if (state.ended || Date.now() > deadline) {
      await close();
      // Another process may have taken one of the ports meanwhile.
      if (attempts > 1 && state.log.includes('address already in use')) return startS3(attempts - 1);
      throw new Error(`weed did not start: ${state.log}`);
    }
    await sleep(200);
  }
  let stores = 0;
  return {
    endpoint,
    env,
    readerEnv: {
      ...env,
      AWS_ACCESS_KEY_ID: READER_KEYS.accessKey,
      AWS_SECRET_ACCESS_KEY: READER_KEYS.secretKey,
    },
    async newBucket() {
      const credentials = { accessKeyId: KEYS.accessKey, secretAccessKey: KEYS.secretKey };
      const client = new S3Client({ endpoint, region: env.AWS_REGION, credentials, forcePathStyle: true });
      const Bucket = `bucket-${++stores}`;
      const setCors = async (CORSRules: CORSRule[]) =>
        void (await client.send(new PutBucketCorsCommand({ Bucket, CORSConfiguration: { CORSRules } })));
      await client.send(new CreateBucketCommand({ Bucket }));
      // With no rule at all, SeaweedFS allows every page.
      await setCors([{ AllowedOrigins: ['https://elsewhere.test'], AllowedMethods: ['GET'] }]);
      const VersioningConfiguration = { Status: 'Enabled' } as const;
      return {
        name: Bucket,
        setCors,
        keepVersions: () => client.send(new PutBucketVersioningCommand({ Bucket, VersioningConfiguration })),
        async versionCount() {
          const { Versions = [], DeleteMarkers = [] } = await client.send(
            new ListObjectVersionsCommand({ Bucket }),
          );
          return Versions.length + DeleteMarkers.length;
        },
      };
    },
    newStore: () => `s3://${BUCKETS.private}/store-${++stores}`,
    newPublicStore: () => ({
      address: `s3://${BUCKETS.public}/store-${++stores}`,
      url: `${endpoint}/${BUCKETS.public}/?prefix=store-${stores}/`,
    }),
    rcloneEnv(name, at = endpoint) {
      const settings = {
        TYPE: 's3',
        PROVIDER: 'SeaweedFS',
        ENDPOINT: at,
        REGION: env.AWS_REGION,
        ACCESS_KEY_ID: KEYS.accessKey,
        SECRET_ACCESS_KEY: KEYS.secretKey,
      };
      const variables = Object.entries(settings).map(([key, value]) => [
        `RCLONE_CONFIG_${name.toUpperCase()}_${key}`,
        value,
      ]);
      return { ...Object.fromEntries(variables), AWS_EC2_METADATA_DISABLED: 'true' };
    },
    close,
  };
}
