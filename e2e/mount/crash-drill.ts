import assert from 'node:assert/strict';
import { mkdir, open, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { KIB, MIB, seededBytes } from '../support/index.ts';
import { MountLab, seededRandom } from './support.ts';

const RECORD_BYTES = 3001;
const PAGE_BYTES = 4 * KIB;
const PAGES = 300;
const FILE_SIZES = [10, 5000, 300 * KIB, 2 * MIB];

/** A kind of writing. It notes what each fsync acknowledged, and later finds it all. */
interface Workload {
  step(root: string): Promise<void>;
  verify(root: string): Promise<void>;
}

async function writeDurably(path: string, flags: string, data: Uint8Array, position: number): Promise<void> {
  const file = await open(path, flags);
  try {
    const { bytesWritten } = await file.write(data, 0, data.length, position);
    assert.equal(bytesWritten, data.length);
    await file.sync();
  } finally {
    await file.close();
  }
}

function growingLog(): Workload {
  let records = 0;
  const record = (index: number) => seededBytes(`record ${index}`, RECORD_BYTES);
  return {
    async step(root) {
      await writeDurably(join(root, 'log'), 'r+', record(records), records * RECORD_BYTES);
      records++;
    },
    async verify(root) {
      const expected = Buffer.concat(Array.from({ length: records }, (_, index) => record(index)));
      const log = await readFile(join(root, 'log'));
      assert(
        log.subarray(0, expected.length).equals(expected),
        `the log lacks some of its ${records} records`,
      );
    },
  };
}

/** Each page is filled with a number that only rises, as a database's pages are overwritten in place. */
function overwrittenPages(random: (limit: number) => number): Workload {
  const acknowledged = new Map<number, number>();
  let generation = 0;
  const filled = (value: number) => Buffer.from(new Uint32Array(PAGE_BYTES / 4).fill(value).buffer);
  return {
    async step(root) {
      const page = random(PAGES);
      await writeDurably(join(root, 'pages'), 'r+', filled(++generation), page * PAGE_BYTES);
      acknowledged.set(page, generation);
    },
    async verify(root) {
      const pages = await readFile(join(root, 'pages'));
      for (const [page, least] of acknowledged) {
        const found = pages.readUInt32LE(page * PAGE_BYTES);
        assert(found >= least, `page ${page} went back from ${least} to ${found}`);
        assert(
          filled(found).equals(pages.subarray(page * PAGE_BYTES, (page + 1) * PAGE_BYTES)),
          `page ${page} is torn`,
        );
      }
    },
  };
}

/** Write, fsync, rename and fsync the folder, as editors do. */
function replacedFiles(random: (limit: number) => number): Workload {
  const acknowledged = new Map<string, number>();
  let generation = 0;
  const content = (value: number) =>
    Buffer.concat([Buffer.from(`${value}\n`), seededBytes(value, FILE_SIZES[value % FILE_SIZES.length])]);
  return {
    async step(root) {
      const name = `file-${random(8)}`;
      await writeDurably(join(root, 'draft'), 'w', content(++generation), 0);
      await rename(join(root, 'draft'), join(root, name));
      const folder = await open(root, 'r');
      await folder.sync().finally(() => folder.close());
      acknowledged.set(name, generation);
    },
    async verify(root) {
      for (const [name, least] of acknowledged) {
        const bytes = await readFile(join(root, name));
        const found = Number.parseInt(bytes.toString('latin1', 0, 12), 10);
        assert(found >= least, `${name} went back from ${least} to ${found}`);
        assert(bytes.equals(content(found)), `${name} is not whole`);
      }
    },
  };
}

/** Load that nothing acknowledges. It fills images, so that kills also fall into uploads. */
function churn(random: (limit: number) => number): Workload {
  return {
    async step(root) {
      const folder = join(root, `churn-${random(3)}`);
      await rm(folder, { recursive: true, force: true });
      await mkdir(folder);
      await writeFile(join(folder, 'data'), seededBytes(random(2 ** 30), random(3 * MIB)));
    },
    async verify() {},
  };
}

/** Kills a mount under load again and again, and throws if anything acknowledged is lost. */
export async function crashDrill(kills: number, seed: number): Promise<{ steps: number }> {
  const lab = new MountLab();
  const random = seededRandom(seed);
  const workloads = [growingLog(), overwrittenPages(random), replacedFiles(random), churn(random)];
  const verify = (root: string) => Promise.all(workloads.map((workload) => workload.verify(root)));
  let steps = 0;
  try {
    const [store, machine, path] = [await lab.store(), lab.machine(), lab.folder()];
    for (let round = 0; round < kills; round++) {
      const mount = await lab.mount(store, { machine, path });
      if (round === 0)
        for (const name of ['log', 'pages']) await writeDurably(join(path, name), 'w', Buffer.alloc(0), 0);
      await verify(path);
      await Promise.all(workloads.map((workload) => workload.step(path)));

      let killed = false;
      const load = Promise.all(
        workloads.map(async (workload) => {
          try {
            for (; ; steps++) await workload.step(path);
          } catch (error) {
            if (!killed) throw error;
          }
        }),
      );
      const publishing = random(2) === 0 ? machine.run(['sync', path]) : undefined;
      await Promise.race([load, sleep(random(publishing ? 900 : 300))]);
      killed = true;
      mount.child.kill('SIGKILL');
      await Promise.all([load, mount.done, publishing]);

      if (random(4) === 0) {
        const recovery = machine.start(['sync', store]);
        await sleep(100 + random(400));
        recovery.child.kill('SIGKILL');
        await recovery.done;
      }
      if (round % 5 === 4) await machine.ok(['check', store]);
    }
    await machine.ok(['sync', store]);
    await lab.machine().ok(['check', store, '--read-data']);
    await verify((await lab.mount(store)).path);
    return { steps };
  } finally {
    await lab.remove();
  }
}
