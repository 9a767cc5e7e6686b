import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startSimulator } from '@ffs/flickr-sim';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { openPublicStore } from '../src/browser.ts';
import { checkBuckets, holdsNoVolume, openDirectStore } from '../src/direct.ts';
import { type HostStore, openStore, publishSite, type StoreOptions } from '../src/index.ts';
import { bucketHabits } from './bucket-habits.ts';
import { fetchAsBrowser, ORIGIN } from './support/as-browser.ts';
import { listAll, randomLabel, randomPng, storeContract } from './support/contract.ts';
import {
  type S3Server,
  startHttp,
  startHttpProxy,
  startS3,
  startSocksProxy,
  startStaticHost,
} from './support/hosts.ts';
import { RCLONES } from './support/rclones.ts';
import { bareEnvironment, scratchFolders } from './support/scratch.ts';

const newFolder = scratchFolders();
let s3: S3Server;
let env: StoreOptions['env'];
beforeAll(async () => {
  vi.stubEnv('AWS_EC2_METADATA_DISABLED', 'true');
  s3 = await startS3();
  env = { ...bareEnvironment(newFolder()), ...s3.env, ...s3.rcloneEnv('cloud') };
});
afterAll(() => s3.close());

async function open(address: string, options: StoreOptions = {}): Promise<HostStore> {
  const store = await openStore(address, { ...options, env: { ...env, ...options.env } });
  onTestFinished(() => store.close?.());
  return store;
}

storeContract('S3', () => openStore(s3.newStore(), { env }));
for (const [name, path] of RCLONES) {
  const address = () => s3.newStore().replace('s3://', 'rclone:cloud:');
  storeContract(`S3 through ${name}`, () =>
    openStore(address(), { env: { ...env, PATH: path() }, create: true }),
  );
}
storeContract('a public bucket, as a browser reads it', () => openStore('s3://gallery/a b+c&d/é', { env }), {
  reader: () =>
    openPublicStore({ address: `${s3.endpoint}/gallery/?prefix=${encodeURIComponent('a b+c&d/é/')}` }),
});

bucketHabits(() => ({ s3, env }));

const listingXml = (entries = '') =>
  `<ListBucketResult><IsTruncated>false</IsTruncated>${entries}</ListBucketResult>`;

describe('S3, from a browser', () => {
  beforeAll(() => {
    fetchAsBrowser();
    return () => void vi.unstubAllGlobals();
  });
  const accessTo = (store: string, keys = s3.env, endpoint = s3.endpoint) => {
    const address = `${store}?endpoint=${endpoint}`;
    return { address, credentials: { [address]: keys } };
  };
  const refusal = (store: string, keys?: Record<string, string>, endpoint?: string) =>
    checkBuckets(accessTo(store, keys, endpoint)).then(
      () => 'none',
      (error: Error) => error.message,
    );

  storeContract('signed in', () => openDirectStore(accessTo('s3://vault/a b+c&d/é')));

  test('names each CORS method that is missing, and the rule that it shows is enough', async () => {
    const { name, setCors } = await s3.newBucket();
    const store = `s3://${name}/vault`;
    const [rule] = JSON.parse((await refusal(store)).split('\n\n')[1]);
    expect(rule.AllowedOrigins).toEqual([ORIGIN]);
    for (const missing of ['GET', 'PUT', 'DELETE']) {
      await setCors([
        { ...rule, AllowedMethods: rule.AllowedMethods.filter((method: string) => method !== missing) },
      ]);
      expect(await refusal(store)).toContain(`no ${missing} request`);
    }
    await setCors([rule]);
    expect(await refusal(store)).toBe('none');
    expect(await listAll(await open(store))).toEqual([]);
  });

  test('tells a missing permission, wrong keys, a wrong clock, no bucket and no host apart', async () => {
    const store = s3.newStore();
    expect(await refusal(store, s3.readerEnv)).toMatch(
      /lack s3:DeleteObject.*"arn:aws:s3:::vault\/store-\d+\/\*"/s,
    );
    expect(await refusal(store, { ...s3.env, AWS_SECRET_ACCESS_KEY: 'wrong' })).toMatch(
      /refuses the AWS cred/,
    );
    expect(await refusal('s3://never-made/a')).toMatch(/does not exist/);
    expect(await refusal(store, s3.env, 'http://nas.test')).toMatch(/not https/);
    const gone = await startHttp(() => {});
    await gone.close();
    expect(await refusal(store, s3.env, gone.url)).toMatch(/Cannot reach/);
    onTestFinished(() => void vi.useRealTimers());
    for (const hours of [-1, 2]) {
      vi.setSystemTime(Date.now() + hours * 3_600_000);
      expect(await refusal(store)).toMatch(/clock/);
    }
  });

  test('takes a dropped connection for no missing rule', async () => {
    const { fetch } = globalThis;
    onTestFinished(() => void vi.stubGlobal('fetch', fetch));
    const dropped = new Set<string | undefined>(['HEAD']);
    vi.stubGlobal('fetch', async (url: string, init: RequestInit) => {
      if (dropped.has(init.method)) return fetch(url, init);
      dropped.add(init.method);
      throw new TypeError('Failed to fetch');
    });
    expect([await refusal(s3.newStore()), dropped.size]).toEqual(['none', 4]);
  });

  test('knows an empty store and a public one', async () => {
    const { address, url } = s3.newPublicStore();
    const [shown, hidden] = await Promise.all(
      [address, s3.newStore()].map((one) => openDirectStore(accessTo(one))),
    );
    expect([await shown.publicSource?.(), await hidden.publicSource?.()]).toEqual([
      { address: url },
      undefined,
    ]);
    await hidden.put('holiday', randomPng(9));
    await shown.put(randomLabel(), randomPng(9));
    expect([await holdsNoVolume(hidden), await holdsNoVolume(shown)]).toEqual([true, false]);
  });
});

describe('S3', () => {
  test('hands on the region that the bucket is really in', async () => {
    const host = await startHttp((_, response) =>
      response.setHeader('x-amz-bucket-region', 'eu-north-1').end(listingXml()),
    );
    onTestFinished(host.close);
    const store = await open(`s3://any/a?endpoint=${host.url}`);
    await listAll(store);
    expect(await store.credentials?.()).toMatchObject({ AWS_REGION: 'eu-north-1' });
  });

  test('lists the index folder before the data, and only if there is one', async () => {
    const asked: string[] = [];
    let folders = '';
    let refuses = false;
    const host = await startHttp(({ url = '' }, response) => {
      const prefix = new URL(url, 'http://host').searchParams.get('prefix') ?? '';
      asked.push(prefix);
      if (refuses && prefix !== 'a/') response.writeHead(403).end('<Error><Code>AccessDenied</Code></Error>');
      else response.end(listingXml(prefix === 'a/' ? folders : ''));
    });
    onTestFinished(host.close);
    for (const address of [`s3://any/a?endpoint=${host.url}`, `${host.url}/any/?prefix=a/`]) {
      const store = await open(address);
      const list = async (indexOnly: boolean) => {
        let isPartial = false;
        for await (const page of store.list({ indexOnly })) isPartial ||= !!page.unlisted;
        return [isPartial, ...asked.splice(0)];
      };
      [folders, refuses] = ['', true];
      expect(await list(false)).toEqual([false, 'a/']);
      expect(await list(true)).toEqual([false, 'a/ffs-index/', 'a/']);
      [folders, refuses] = ['<CommonPrefixes><Prefix>a/ffs-index/</Prefix></CommonPrefixes>', false];
      expect(await list(true)).toEqual([true, 'a/ffs-index/']);
      expect(await list(false)).toEqual([false, 'a/', 'a/ffs-index/', 'a/']);
    }
  });

  test('lists past one page, and nothing below or beside its prefix', async () => {
    const { address, url } = s3.newPublicStore();
    const store = await open(address);
    const names = Array.from({ length: 1010 }, (_, index) => `<${index}>&'.png`);
    for (let at = 0; at < names.length; at += 50) {
      await Promise.all(names.slice(at, at + 50).map((name) => store.put('', new Uint8Array(), { name })));
    }
    for (const other of [`${address}/below`, `${address}0`])
      await (await open(other)).put('other', randomPng(9));
    for (const reader of [store, await openPublicStore({ address: url })]) {
      expect((await listAll(reader)).map(({ name }) => name).sort()).toEqual(names.toSorted());
    }
  });

  test('knows a public bucket from a private one, and finds it by its plain web address', async () => {
    const { address, url } = s3.newPublicStore();
    const [shown, hidden] = [
      await open(address, { create: true }),
      await open(s3.newStore(), { create: true }),
    ];
    expect([shown.traits.public, await shown.publicSource?.()]).toEqual([true, { address: url }]);
    expect([hidden.traits.public, await hidden.publicSource?.()]).toEqual([false, undefined]);
    await shown.put('one', randomPng(9));
    expect(await listAll(await open(url.replace('?prefix=', '')))).toMatchObject([{ label: 'one' }]);
  });

  test('a wrong key is a refusal, and a missing bucket is not an empty store', async () => {
    const refused = await open(s3.newStore(), { env: { AWS_SECRET_ACCESS_KEY: 'wrong' } });
    await expect(listAll(refused)).rejects.toMatchObject({ code: 'restricted' });
    await expect(refused.put('a', randomPng(9))).rejects.toMatchObject({ code: 'restricted' });
    await expect(refused.get('a.png')).rejects.toMatchObject({ code: 'restricted' });
    const absent = await open('s3://never-made/store');
    await expect(listAll(absent)).rejects.toMatchObject({
      code: 'unreachable',
      message: expect.stringMatching(/does not exist/),
    });
    await expect(absent.get('a.png')).rejects.toMatchObject({ code: 'unreachable' });
  });

  test('takes its keys and endpoint from an AWS profile', async () => {
    const file = join(newFolder(), 'config');
    const { AWS_ACCESS_KEY_ID: id, AWS_SECRET_ACCESS_KEY: secret } = s3.env;
    const settings = [
      `endpoint_url=${s3.endpoint}`,
      `aws_access_key_id=${id}`,
      `aws_secret_access_key=${secret}`,
    ];
    writeFileSync(file, ['[profile work]', ...settings].join('\n'));
    vi.stubEnv('AWS_CONFIG_FILE', file);
    const store = await openStore('s3://vault/profiled?profile=work', { env: {} });
    onTestFinished(() => store.close?.());
    expect(store.address).toBe(`s3://vault/profiled?endpoint=${s3.endpoint}&profile=work`);
    expect(await store.credentials?.()).toMatchObject({ AWS_SECRET_ACCESS_KEY: secret });
    expect(await listAll(store)).toEqual([]);
  });

  test("goes by the host's clock, waits out SlowDown, and tries a cut download again", async () => {
    const date = new Date('2001-02-03T04:05:06Z');
    let requests = 0;
    const host = await startHttp(({ url = '' }, response) => {
      response.setHeader('Date', date.toUTCString());
      if (++requests === 1) response.writeHead(503).end('<Error><Code>SlowDown</Code></Error>');
      else if (url.includes('list-type')) response.end(listingXml());
      else if (requests === 3)
        response.writeHead(200, { 'Content-Length': 4 }).write('ab', () => response.destroy());
      else response.end('abcd');
    });
    onTestFinished(host.close);
    const onWait = vi.fn();
    const store = await open(`s3://any/store?endpoint=${host.url}`, { onWait });
    const { value: page } = await store.list()[Symbol.asyncIterator]().next();
    expect(Math.abs(page.time - date.getTime())).toBeLessThan(60_000);
    expect(onWait.mock.calls).toEqual([[expect.stringMatching(/slower pace/)]]);
    expect(Buffer.from((await store.get('a.png')).bytes).toString()).toBe('abcd');
  });
});

/** The rclone servers that this process has started. */
function rcloneProcesses(parent = process.pid): number[] {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' }).split('\n');
  const fields = rows.map((row) => row.trim().split(/\s+/));
  return fields
    .filter(([, ppid, name]) => Number(ppid) === parent && name === 'rclone')
    .map(([pid]) => Number(pid));
}

function isRunning(pid: number): boolean {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,stat='], { encoding: 'utf8' }).split('\n');
  return rows.some((row) => new RegExp(`^\\s*${pid} +[^Z ]`).test(row));
}

describe('rclone', () => {
  test('the names of format 2 fit through a crypt remote, where those of format 1 do not', async () => {
    const disk = newFolder();
    const password = execFileSync('rclone', ['obscure', 'a password'], { encoding: 'utf8' }).trim();
    const crypt = {
      RCLONE_CONFIG_SEALED_TYPE: 'crypt',
      RCLONE_CONFIG_SEALED_REMOTE: disk,
      RCLONE_CONFIG_SEALED_PASSWORD: password,
    };
    const store = await open('rclone:sealed:vault', {
      env: { ...crypt, FFS_RETRY_SECONDS: '0' },
      create: true,
    });
    const pngs = new Map([2, 3].map((form) => [randomLabel(form), randomPng(9_000)]));
    for (const [label, png] of pngs) await store.put(label, png);
    const images = await listAll(store);
    expect(images).toHaveLength(2);
    for (const { label, locator } of images)
      expect(Buffer.from((await store.get(locator)).bytes)).toEqual(pngs.get(label));
    expect(readdirSync(disk, { recursive: true }).join()).not.toMatch(/png|ffs-index/);
    await expect(store.put(randomLabel(), randomPng(9))).rejects.toThrow(/too long/);
  });

  test('one process serves every call, is replaced if it dies, and ends with the store', async () => {
    const store = await open(`rclone::local:${newFolder()}`);
    const [first] = rcloneProcesses();
    await Promise.all([1, 2, 3].map(() => store.put(randomLabel(), randomPng(200_000))));
    expect(rcloneProcesses()).toEqual([first]);
    process.kill(first, 'SIGKILL');
    await expect.poll(() => listAll(store), { timeout: 60_000 }).toHaveLength(3);
    expect(rcloneProcesses()).toHaveLength(1);
    await store.close?.();
    expect(rcloneProcesses()).toEqual([]);
  });

  test('it wants a password, and dies with a parent that is killed', async () => {
    const module = JSON.stringify(new URL('../src/rclone/process.ts', import.meta.url).href);
    const script = `const { startRclone } = await import(${module});
      console.log((await startRclone(':memory:', { env: process.env })).port); process.stdin.resume();`;
    const parent = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], { env });
    onTestFinished(() => void parent.kill('SIGKILL'));
    const port = Number(String(await once(parent.stdout, 'data')));
    expect((await fetch(`http://127.0.0.1:${port}/rc/noop`, { method: 'POST' })).status).toBe(401);
    const [rclone] = rcloneProcesses(parent.pid);
    expect(isRunning(rclone)).toBe(true);
    parent.kill('SIGKILL');
    await expect.poll(() => isRunning(rclone), { timeout: 60_000 }).toBe(false);
  });

  test('names an unknown remote, a missing program, a wrong key and a missing folder', async () => {
    await expect(open('rclone:nowhere:x')).rejects.toMatchObject({
      code: 'usage',
      message: expect.stringMatching(/listremotes/),
    });
    await expect(open('rclone:cloud:x', { env: { PATH: newFolder() } })).rejects.toMatchObject({
      code: 'unsupported',
    });
    const wrongKey = { RCLONE_CONFIG_CLOUD_SECRET_ACCESS_KEY: 'wrong' };
    await expect(open('rclone:cloud:vault/x', { env: wrongKey }).then(listAll)).rejects.toMatchObject({
      code: 'restricted',
    });

    const disk = newFolder();
    const store = await open(`rclone::local:${disk}/store`);
    await expect(store.put('a', randomPng(9))).rejects.toMatchObject({ code: 'unreachable' });
    expect(readdirSync(disk)).toEqual([]);
    mkdirSync(join(disk, 'store'));
    const { locator } = await store.put('a', randomPng(9));
    rmSync(join(disk, 'store'), { recursive: true });
    for (const call of [
      () => store.get(locator),
      () => store.list({ indexOnly: true })[Symbol.asyncIterator]().next(),
    ])
      await expect(call()).rejects.toMatchObject({
        code: 'unreachable',
        message: expect.stringMatching(/does not exist/),
      });
  });

  test("gives a remote's settings in a form that signs another machine in", async () => {
    const config = join(newFolder(), 'rclone.conf');
    writeFileSync(config, '[my-drive]\ntype = alias\nremote = cloud:vault\n');
    const store = await open('rclone:my-drive:carried', { env: { RCLONE_CONFIG: config } });
    await store.put('one', randomPng(9));
    const elsewhere = await openStore(store.address, {
      env: { ...bareEnvironment(newFolder()), ...(await store.credentials?.()) },
    });
    onTestFinished(() => elsewhere.close?.());
    expect(await listAll(elsewhere)).toMatchObject([{ label: 'one' }]);
  });
});

describe.each([
  ['an HTTP proxy', startHttpProxy],
  ['a SOCKS5 proxy', startSocksProxy],
])('through %s', (_name, startProxy) => {
  async function proxied() {
    const proxy = await startProxy();
    onTestFinished(proxy.close);
    return proxy;
  }
  // A SOCKS client that looked this name up itself would hand the proxy a number.
  const named = (url: string) => url.replace('127.0.0.1', 'localhost');
  const hostOf = (url: string) => new URL(url).host;

  async function roundTrip(store: HostStore): Promise<void> {
    const png = randomPng(600_000);
    await store.put(randomLabel(), png);
    const [{ locator }] = await listAll(store);
    expect(Buffer.compare((await store.get(locator)).bytes, png)).toBe(0);
  }

  test.each([
    ['S3', () => `${s3.newStore()}?endpoint=${named(s3.endpoint)}`],
    ['rclone', () => s3.newStore().replace('s3://', 'rclone:cloud:')],
  ])('%s leaves the name to the proxy', async (_kind, newAddress) => {
    const proxy = await proxied();
    const options = { env: { ...s3.rcloneEnv('cloud', named(s3.endpoint)), FFS_PROXY: proxy.url } };
    const store = await open(newAddress(), options);
    await roundTrip(store);
    expect(new Set(proxy.targets)).toEqual(new Set([hostOf(named(s3.endpoint))]));
  });

  test('a published site', async () => {
    const [proxy, site, appDirectory] = [await proxied(), newFolder(), newFolder()];
    writeFileSync(join(appDirectory, 'index.html'), '');
    const folder = await open(newFolder());
    await roundTrip(folder);
    await publishSite(folder, site, { appDirectory });
    const host = await startStaticHost(site);
    onTestFinished(host.close);
    const store = await open(named(host.url), { proxy: proxy.url });
    const [{ locator, size }] = await listAll(store);
    expect((await store.get(locator)).bytes.length).toBe(size);
    expect(new Set(proxy.targets)).toEqual(new Set([hostOf(named(host.url))]));
    await proxy.close();
    await expect(store.get(locator)).rejects.toMatchObject({ code: 'unreachable' });
  });

  test("Flickr's API and CDN", async () => {
    const [proxy, flickr] = [await proxied(), await startSimulator()];
    onTestFinished(() => flickr.close());
    const store = await open('flickr:', { env: flickr.env, proxy: proxy.url });
    await roundTrip(store);
    expect(new Set(proxy.targets)).toEqual(new Set([flickr.url, flickr.cdnUrl].map(hostOf)));
    await proxy.close();
    await expect(store.put(randomLabel(), randomPng(9))).rejects.toMatchObject({ code: 'unreachable' });
    expect(flickr.stats().uploads).toBe(1);
  });
});
