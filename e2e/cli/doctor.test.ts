import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { startSimulator } from '@ffs/flickr-sim';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { PASSWORD, Sandbox, waitFor } from '../support/index.ts';

interface Report {
  ok: boolean;
  checks: { store?: string; check: string; status: string; message: string }[];
}

const box = new Sandbox();
afterAll(() => box.remove());

test('without a store it names what this machine lacks, and an old Node is refused by name', async () => {
  const machine = box.machine({ PATH: box.folder('no-programs') });
  const { ok, checks } = await machine.json<Report>(['doctor']);
  expect([ok, ...checks.map(({ check }) => check)]).toEqual([true, 'node', 'fuse', 'rclone', 'ffmpeg']);
  expect(checks[2]).toMatchObject({ status: 'note', message: expect.stringContaining('Not on the PATH') });

  writeFileSync(
    box.path('old.cjs'),
    "Object.defineProperty(process.versions, 'node', { value: '18.20.4' });",
  );
  const old = await machine.run(['doctor'], { env: { NODE_OPTIONS: `--require ${box.path('old.cjs')}` } });
  expect([old.status, old.stderr]).toEqual([1, expect.stringContaining('needs Node 20.19')]);
});

test('each member of a pool is tried, and a missing one is a problem and is not made', async () => {
  const [present, missing] = [box.folder('present'), box.path('missing')];
  const { status, stdout } = await box.machine().run([
    'doctor',
    `pool:two?${new URLSearchParams([
      ['member', present],
      ['member', missing],
    ])}`,
    '--json',
  ]);
  const { ok, checks }: Report = JSON.parse(stdout);
  expect([status, ok, checks[0].store]).toEqual([4, false, present]);
  expect(checks.filter((check) => check.status !== 'ok')).toMatchObject([{ store: missing, check: 'open' }]);
  expect([readdirSync(present), existsSync(missing)]).toEqual([[], false]);
});

test("a pool's member that is the empty mount point of a disk is a problem", async () => {
  const [present, away] = [box.folder('plugged'), box.folder('unplugged')];
  writeFileSync(`${present}/${'01'.padEnd(144, 'a')}.png`, '');
  const members = new URLSearchParams([present, away].map((folder) => ['member', folder]));
  const { status, stdout } = await box.machine().run(['doctor', `pool:two?${members}`]);
  expect([status, stdout]).toEqual([4, expect.stringContaining(`no images from ${away}`)]);
});

test('the report holds no secret that an address or a program quotes', async () => {
  const bin = box.folder('quoting-bin');
  const script = '#!/bin/sh\necho "$RCLONE_CONFIG_FFSSTORE_REMOTE $RCLONE_CONFIG_PASS $HTTP_PROXY" >&2\n';
  writeFileSync(`${bin}/rclone`, script, { mode: 0o755 });
  const env = { PATH: bin, RCLONE_CONFIG_PASS: 'hush-one', FFS_PROXY: 'http://me:hush-two@proxy.invalid' };
  const { status, stdout, stderr } = await box
    .machine(env)
    .run([
      'doctor',
      "rclone::s3,secret_access_key='hush:3',access_grant=hush4,remote=':b2,key=hush5:',region=eu:vault",
    ]);
  expect([status, stdout]).toEqual([
    4,
    expect.stringContaining('rclone did not start: :s3,secret_access_key=[hidden]'),
  ]);
  expect(stdout).toContain(',region=eu:vault');
  expect(stdout + stderr).not.toContain('hush');
});

test.each(['doctor', 'init'])(
  '%s deletes its test image when it is stopped while Flickr lags',
  async (command) => {
    const sim = await startSimulator({ listingLagMs: 500_000 });
    onTestFinished(() => sim.close());
    const { child, done } = box.machine({ ...sim.env, FFS_PASSWORD: PASSWORD }).start([command, 'flickr:']);
    await waitFor('the test image', () => sim.photos().length > 0);
    child.kill('SIGINT');
    expect([(await done).status, sim.photos()]).toEqual([130, []]);
  },
);
