import fs from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { describeTree, seededBytes, sha256 } from '../support/index.ts';
import { MountLab, seededRandom } from './support.ts';

const SEEDS = [1, 2, 3];
const STEPS = 2000;
const NAMES = ['a', 'b', 'c', 'd'];
const FLAGS = ['r', 'r+', 'r+', 'w+', 'wx+', 'a+', 'a+'];
/** Around the edges of a page, of an inline file and of a block. */
const SIZES = [0, 1, 100, 4095, 4096, 4097, 70_000, 262_143, 262_144, 262_145, 600_000];
const NOISE = seededBytes('noise', 700_000);

const lab = new MountLab();
afterAll(() => lab.remove());

/** One folder under test, with a few slots for open files. */
class Subject {
  readonly descriptors: (number | undefined)[] = [];
  constructor(readonly root: string) {}

  close(slot: number): void {
    if (this.descriptors[slot] !== undefined) fs.closeSync(this.descriptors[slot]);
    this.descriptors[slot] = undefined;
  }
}

function essentials(stat: fs.Stats) {
  return stat.isDirectory() ? stat.mode : [stat.mode, stat.size, stat.nlink];
}

function drawStep(random: (limit: number) => number): { name: string; run(subject: Subject): unknown } {
  const pick = <T>(choices: T[]) => choices[random(choices.length)];
  const drawPath = () => Array.from({ length: pick([1, 1, 1, 2, 2, 3]) }, () => pick(NAMES)).join('/');
  const [first, second, slot, flags] = [drawPath(), drawPath(), random(4), pick(FLAGS)];
  const [offset, size, start, mode] = [pick(SIZES), pick(SIZES), random(100_000), 0o700 | random(0o100)];
  const data = NOISE.subarray(start, start + size);

  const steps = (subject: Subject): Record<string, () => unknown> => {
    const [path, other] = [join(subject.root, first), join(subject.root, second)];
    const open = (action: (descriptor: number) => unknown) => () => {
      const descriptor = subject.descriptors[slot];
      return descriptor === undefined ? 'closed' : action(descriptor);
    };
    return {
      mkdir: () => fs.mkdirSync(path, mode),
      rmdir: () => fs.rmdirSync(path),
      unlink: () => fs.unlinkSync(path),
      rename: () => fs.renameSync(path, other),
      link: () => fs.linkSync(path, other),
      symlink: () => start % 3 === 0 && fs.symlinkSync(second, path),
      readlink: () => fs.readlinkSync(path),
      readdir: () =>
        fs
          .readdirSync(path, { withFileTypes: true })
          .map((entry) => `${entry.name} ${entry.isFile()}`)
          .sort(),
      lstat: () => essentials(fs.lstatSync(path)),
      chmod: () => fs.chmodSync(path, mode),
      utimes: () => [fs.lutimesSync(path, offset, size), fs.lstatSync(path).mtimeMs],
      truncate: () => fs.truncateSync(path, size),
      writeFile: () => fs.writeFileSync(path, data),
      appendFile: () => fs.appendFileSync(path, data),
      readFile: () => sha256(fs.readFileSync(path)),
      open() {
        subject.close(slot);
        subject.descriptors[slot] = fs.openSync(path, flags, mode);
      },
      write: open((descriptor) => fs.writeSync(descriptor, data, 0, size, offset)),
      read: open((descriptor) => {
        const buffer = Buffer.alloc(size);
        return [fs.readSync(descriptor, buffer, 0, size, offset), sha256(buffer)];
      }),
      ftruncate: open((descriptor) => fs.ftruncateSync(descriptor, size)),
      fstat: open((descriptor) => essentials(fs.fstatSync(descriptor))),
      fsync: open((descriptor) => start % 4 === 0 && fs.fsyncSync(descriptor)),
    };
  };
  const name = pick(Object.keys(steps(new Subject(''))));
  return {
    name: `${name} ${first} ${second} slot=${slot} flags=${flags} offset=${offset} size=${size}`,
    run(subject) {
      try {
        return { result: steps(subject)[name]() };
      } catch (error) {
        return { errno: (error as NodeJS.ErrnoException).code };
      }
    },
  };
}

test('random operations give the results and errnos of a plain folder', async () => {
  const store = await lab.store();
  const [mount, plain] = [await lab.mount(store), lab.folder()];
  const errnos = new Set<unknown>();
  for (const seed of SEEDS) {
    const random = seededRandom(seed);
    const [ours, theirs] = [mount.path, plain].map((root) => new Subject(join(root, `seed-${seed}`)));
    for (const { root } of [ours, theirs]) fs.mkdirSync(root);
    // Commits fall between the steps, so that files are edited after they were stored too.
    for (let index = 0; index < STEPS; index++) {
      if (index === STEPS / 2) await mount.machine.ok(['sync']);
      const step = drawStep(random);
      const expected = step.run(theirs) as { errno?: string };
      expect(step.run(ours), `seed ${seed}, step ${index}: ${step.name}`).toEqual(expected);
      errnos.add(expected.errno);
    }
    for (const subject of [ours, theirs]) for (const slot of subject.descriptors.keys()) subject.close(slot);
  }
  expect([...errnos]).toEqual(
    expect.arrayContaining(['ENOENT', 'EEXIST', 'ENOTDIR', 'EISDIR', 'ENOTEMPTY', 'EINVAL', 'EPERM']),
  );
  expect(describeTree(mount.path)).toEqual(describeTree(plain));
  const again = await lab.remount(store, mount);
  expect(describeTree(again.path)).toEqual(describeTree(plain));
});
