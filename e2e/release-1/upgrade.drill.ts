import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { MountLab, shell } from '../mount/support.ts';
import {
  describeTree,
  imagesIn,
  type Machine,
  MIB,
  PASSWORD,
  seededBytes,
  waitFor,
} from '../support/index.ts';

const OTHER_PASSWORD = 'heron quartz lantern meadow violin';
const lab = new MountLab();
const { sandbox } = lab;
const source = sandbox.folder('source');
const original = sandbox.path('original');
let recoveryKey: string;
let shareLink: string;

const latest = () => lab.machine({ FFS_PASSWORD: recoveryKey });

function release1(): Machine {
  return Object.assign(latest(), { cli: join(process.env.FFS_RELEASE_1 ?? '', 'dist/cli/ffs.js') });
}

/** The same computer after FFS has been updated. */
const updated = ({ env }: Machine) => lab.machine(env);

function copyOf(store: string): string {
  const copy = lab.folder();
  cpSync(store, copy, { recursive: true, preserveTimestamps: true });
  return copy;
}

async function fetched(machine: Machine, store: string, ...flags: string[]) {
  const target = join(lab.folder(), 'out');
  await machine.ok(['get', store, '/source', target, ...flags]);
  return describeTree(target);
}

async function expectRefusal(store: string, password = recoveryKey): Promise<void> {
  const before = imagesIn(store);
  for (const command of [
    ['ls', store],
    ['mkdir', store, '/new'],
    ['gc', store, '--grace', '0'],
    ['repair', store],
  ]) {
    const { status, stderr } = await release1().run(command, { env: { FFS_PASSWORD: password } });
    expect([command[0], status === 0, stderr]).toEqual([
      command[0],
      false,
      expect.stringContaining('Upgrade FFS'),
    ]);
  }
  expect(imagesIn(store)).toEqual(before);
}

beforeAll(async () => {
  writeFileSync(join(source, 'large'), seededBytes(1, 5 * MIB));
  writeFileSync(join(source, 'small'), 'small');
  const old = release1();
  recoveryKey = await old.init(original);
  await old.ok(['put', original, source, '/source']);
  await old.ok(['snapshot', 'create', original, 'first']);
  await old.ok(['passwd', 'add', original], { env: { FFS_NEW_PASSWORD: OTHER_PASSWORD } });
  ({ link: shareLink } = await old.json<{ link: string }>(['share', 'create', original, '/source']));
});
afterAll(() => lab.remove());

describe('a format 1 volume', () => {
  it.each(['release 1', 'this checkout'])('made by %s is written and kept up by both', async (maker) => {
    const store = maker === 'release 1' ? copyOf(original) : lab.folder();
    const key = maker === 'release 1' ? recoveryKey : await latest().init(store, ['--format-version', '1']);
    const machines = [latest(), release1(), latest(), release1()];
    const files = lab.folder();
    for (const machine of machines) machine.env.FFS_PASSWORD = key;
    for (const [turn, machine] of machines.entries()) {
      writeFileSync(join(files, 'changing'), seededBytes(turn, 3 * MIB));
      writeFileSync(join(files, `tiny-${turn}`), `turn ${turn}`);
      await machine.ok(['put', store, files, '/source', '--delete']);
      await machine.ok(['gc', store, '--grace', '0']);
      const other = machines[(turn + 1) % machines.length];
      expect(await fetched(other, store)).toEqual(describeTree(files));
      await other.ok(['check', store, '--read-data']);
    }
    expect(imagesIn(store).every(({ name }) => name.startsWith('01'))).toBe(true);
  });
});

describe('release 1', () => {
  it('refuses a new volume, and an upgraded one by every secret', async () => {
    const fresh = lab.folder();
    await expectRefusal(fresh, await latest().init(fresh));
    const store = copyOf(original);
    await latest().ok(['upgrade', store, '--yes']);
    for (const secret of [recoveryKey, PASSWORD, OTHER_PASSWORD]) await expectRefusal(store, secret);
    await latest().ok(['mkdir', store, '/later']);
    await latest().ok(['gc', store, '--grace', '0']);
    await expectRefusal(store);
  });

  it('makes a copy of an upgraded volume that neither release takes for whole', async () => {
    const [store, copy] = [copyOf(original), lab.folder()];
    await latest().ok(['upgrade', store, '--yes']);
    await latest().ok(['mkdir', store, '/later']);
    await release1().ok(['copy', store, copy]);
    await expectRefusal(copy);
    expect((await latest().ok(['ls', copy])).stderr).toContain('may lack every change since the upgrade');
    await latest().ok(['copy', store, copy]);
    expect(await latest().ok(['ls', copy])).toMatchObject({
      stderr: '',
      stdout: expect.stringContaining('later'),
    });
  });
});

it('an upgrade that is killed at any step loses nothing, and finishes when it is run again', async () => {
  const killer = sandbox.path('kill-at-write.mjs');
  buildSync({ entryPoints: [join(import.meta.dirname, 'kill-at-write.ts')], outfile: killer, format: 'esm' });
  const expected = describeTree(source);
  let step = 0;
  for (let isKilled = true; isKilled; step++) {
    const [store, machine] = [copyOf(original), latest()];
    const env = { NODE_OPTIONS: `--import ${killer}`, KILL_IN: store, KILL_AT: String(step) };
    isKilled = (await machine.run(['upgrade', store, '--yes'], { env })).status === null;
    await latest().ok(['mkdir', store, '/later']);
    const old = await release1().run(['ls', store]);
    expect(old.status === 0 ? old.stdout : old.stderr).toMatch(old.status === 0 ? 'later' : 'Upgrade FFS');
    expect(await fetched(latest(), store)).toEqual(expected);

    expect(await machine.json(['upgrade', store, '--yes'])).toMatchObject({ formatVersion: 2 });
    await machine.ok(['check', store, '--read-data']);
    expect(await fetched(lab.machine({ FFS_PASSWORD: OTHER_PASSWORD }), store, '--at', 'first')).toEqual(
      expected,
    );
    const link = shareLink
      .replace(encodeURIComponent(original), encodeURIComponent(store))
      .replace(original, store);
    expect((await latest().ok(['cat', link, '/small'])).stdout).toBe('small');
  }
  expect(step).toBeGreaterThan(6);
});

describe('a release 1 mount that runs during the upgrade', () => {
  it('has what it journals merged', async () => {
    const [store, old] = [copyOf(original), release1()];
    const mounted = await lab.mount(store, { machine: old });
    await shell(mounted.path, 'echo before > before; sync before');
    await latest().ok(['upgrade', store, '--yes']);
    await latest().ok(['mkdir', store, '/later']);
    await waitFor('the mount to notice', () => mounted.output().includes('Upgrade FFS'));
    await shell(mounted.path, 'echo after > after; sync after');
    await old.run(['unmount', mounted.path]);
    await mounted.done;
    await updated(old).ok(['sync', store]);
    expect((await latest().ok(['ls', store])).stdout.split(/\/?\s+/)).toEqual([
      'after',
      'before',
      'later',
      'source',
      '',
    ]);
    await latest().ok(['check', store, '--read-data']);
  });

  it('has what it commits merged', async () => {
    const [store, unaware] = [copyOf(original), copyOf(original)];
    // The mount's store gets the upgrade's images only later, as when a folder is synced.
    const mounted = await lab.mount(unaware, { machine: release1() });
    await latest().ok(['upgrade', store, '--yes']);
    await latest().ok(['put', store, source, '/again']);
    await shell(mounted.path, 'echo more >> source/large; echo late > late');
    await mounted.unmount();
    cpSync(unaware, store, { recursive: true, force: false });
    expect((await latest().ok(['cat', store, '/late'])).stdout).toBe('late\n');
    await latest().ok(['gc', store, '--grace', '0']);
    expect((await latest().ok(['cat', store, '/source/large'])).bytes.length).toBe(5 * MIB + 5);
    await latest().ok(['check', store, '--read-data']);
    await expectRefusal(store);
  });
});
