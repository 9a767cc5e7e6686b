import { expect, test } from 'vitest';
import { imagesIn, MIB, seededBytes, sha256, waitFor } from '../support/index.ts';
import { expectRefusal, Lab, type Vault } from './support.ts';

const DAY = 86_400_000;
const YEAR = 365 * DAY;
const lab = new Lab();

/** The environment of a process whose clock is off by this much. */
function offBy(ms: number) {
  const source = `const Real = Date, now = () => Real.now() + ${ms};
    globalThis.Date = class extends Real {
      static now = now;
      static [Symbol.hasInstance] = (value) => value instanceof Real;
      constructor(...args) { super(...(args.length > 0 ? args : [now()])); }
    };`;
  return { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(source)}` };
}

const device = ({ key }: Vault, wrongBy = 0) => lab.box.machine({ FFS_PASSWORD: key, ...offBy(wrongBy) });

test('gc from clocks that are a year off spares a put that is under way', async () => {
  const vault = await lab.vault();
  const { store, ffs } = vault;
  const content = seededBytes('long', 48 * MIB);
  const put = ffs.start(['put', store, '-', '/long']);
  put.child.stdin.write(content);
  await waitFor('a data image', () => imagesIn(store).some(({ size }) => size > MIB));
  const right = device(vault);
  for (const collector of [device(vault, -YEAR), right, device(vault, YEAR), right]) {
    const report = await collector.json<{ freedBytes: number; waitingBytes: number }>(['gc', store]);
    expect([report.freedBytes, report.waitingBytes > MIB]).toEqual([0, true]);
  }
  put.child.stdin.end();
  expect((await put.done).status).toBe(0);
  expect(sha256((await right.ok(['cat', store, '/long'])).bytes)).toBe(sha256(content));
});

test('a put from a year ahead is warned of, and later versions have right dates', async () => {
  const vault = await lab.vault({ '/file': 'first' });
  const { store, ffs } = vault;
  const put = (input: string, machine = ffs) => machine.ok(['put', store, '-', '/file'], { input });
  expect((await put('ahead', device(vault, YEAR))).stderr).toContain('Set the date and time');
  expect((await put('second')).stderr).toContain('Set the date and time');
  const between = new Date().toISOString();
  expect((await put('third')).stderr).toBe('');

  expect((await ffs.ok(['cat', store, '/file', '--at', between])).stdout).toBe('second');
  const log = await ffs.json<{ time: string; name: string }[]>(['log', store]);
  expect(log.map(({ time }) => Math.abs(Date.parse(time) - Date.now()) < DAY)).toEqual(Array(4).fill(true));
  expect((await ffs.ok(['cat', store, '/file', '--at', log[2].name])).stdout).toBe('ahead');
});

test('a file that was left alone for 400 days can be restored after rm and gc', async () => {
  const { store, ffs } = await lab.vault();
  await ffs.ok(['put', store, '-', '/file'], { input: 'old' });
  Object.assign(ffs.env, offBy(400 * DAY));
  await ffs.ok(['rm', store, '/file']);
  await ffs.ok(['gc', store, '--grace', '0']);
  await ffs.ok(['restore', store, '/file']);
  expect((await ffs.ok(['cat', store, '/file'])).stdout).toBe('old');
});

test('a put that outlasts the grace period names the file whose data was freed, and the next stores it', async () => {
  const content = seededBytes('late', 8 * MIB);
  const vault = await lab.vault({ '/original': content });
  const { store, ffs } = vault;
  const put = ffs.start(['put', store, '-', '/copy']);
  await new Promise((resolve) => put.child.stdin.write(content, resolve));
  await device(vault).ok(['forget', store, '/original', '--now']);
  put.child.stdin.end();
  expectRefusal(await put.done, 5, '/copy');
  await ffs.ok(['put', store, '-', '/copy'], { input: content });
  expect(sha256((await ffs.ok(['cat', store, '/copy'])).bytes)).toBe(sha256(content));
});
