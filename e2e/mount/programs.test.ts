import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { MIB, REPOSITORY, writeSeededFile } from '../support/index.ts';
import { type Mounted, MountLab, shell } from './support.ts';

const lab = new MountLab();
const source = lab.sandbox.folder('source');
const GIT = 'git -c user.name=Test -c user.email=test@example.org -c init.defaultBranch=main';
const FIO_JOBS = [
  '--name=sequential --rw=write --bs=1m --size=20m --ioengine=psync',
  '--name=random --rw=randwrite --bsrange=1k-64k --size=4m --ioengine=psync --fsync=64',
  '--name=mapped --rw=randwrite --bs=4k --size=4m --ioengine=mmap',
  '--name=parallel --rw=randwrite --bs=16k --size=2m --ioengine=psync --numjobs=3',
];
let store: string;
let mount: Mounted;

const inMount = (script: string) => shell(mount.path, script, source);
const fio = (job: string, flags = '') =>
  inMount(`fio ${job} --verify=sha1 --verify_fatal=1 --verify_state_save=0 --output-format=json ${flags}`);

beforeAll(async () => {
  writeSeededFile(join(source, 'tree/large.bin'), 1, 3 * MIB + 17);
  await shell(
    source,
    `cp -r "$1/packages/core/src" "$1/docs" tree/
     cd tree
     mkdir empty 'with space'; : > nothing; echo linked > one; ln one 'with space/two'; ln -s ../one 'with space/link'
     chmod 0741 nothing; chmod 0700 empty; touch -d '1999-12-31 23:59:59' one
     cd ..
     tar -cf tree.tar tree
     cp -r tree repository; cd repository; ${GIT} init -q; ${GIT} add .; ${GIT} commit -qm first`,
    REPOSITORY,
  );
  store = await lab.store();
  mount = await lab.mount(store);
});
afterAll(() => lab.remove());

const programs: Record<string, { work(): Promise<unknown>; verify(): Promise<unknown> }> = {
  git: {
    work: () =>
      inMount(`${GIT} clone -q "$1/repository" clone; cd clone
        echo more >> one; ${GIT} mv src moved; ${GIT} commit -qam second
        ${GIT} checkout -q HEAD~1; ${GIT} checkout -q main; ${GIT} gc -q --prune=now`),
    async verify() {
      const report = 'cd clone; git fsck --full --strict 2>&1; git status --short; git log --format=%s';
      expect(await inMount(report)).toBe('second\nfirst');
    },
  },
  ...Object.fromEntries(
    ['delete', 'wal'].map((mode) => [
      `SQLite with journal_mode=${mode}`,
      {
        async work() {
          expect(
            await inMount(`sqlite3 ${mode}.db 'pragma journal_mode=${mode}; create table t(n, b)'`),
          ).toBe(mode);
          await inMount(`insert() {
              for i in $(seq 20); do echo "insert into t select value, randomblob(900) from generate_series(1, 50);"; done |
                sqlite3 -bail -cmd '.timeout 120000' ${mode}.db
            }
            insert & other=$!; insert; wait $other
            sqlite3 ${mode}.db 'pragma cache_size=200; begin; delete from t; rollback; delete from t where n > 25; vacuum'`);
        },
        async verify() {
          const query = 'pragma integrity_check; select count(*), sum(n) from t';
          expect(await inMount(`sqlite3 ${mode}.db '${query}'`)).toBe('ok\n1000|13000');
        },
      },
    ]),
  ),
  'rsync -a, which then has nothing to do': {
    work: async () =>
      expect(await inMount('rsync -aH --itemize-changes "$1/tree/" synced/')).toContain('large.bin'),
    async verify() {
      expect(await inMount('rsync -aH --itemize-changes --delete "$1/tree/" synced/')).toBe('');
      expect(await inMount('diff -r --no-dereference "$1/tree" synced')).toBe('');
    },
  },
  'tar --compare': {
    work: () => inMount('tar -xpf "$1/tree.tar"'),
    verify: async () => expect(await inMount('tar --compare -f "$1/tree.tar" 2>&1')).toBe(''),
  },
  'fio with verification': {
    async work() {
      for (const job of FIO_JOBS) await fio(job);
    },
    async verify() {
      for (const job of FIO_JOBS) {
        const [result] = JSON.parse(await fio(job, '--verify_only')).jobs;
        expect(result.error).toBe(0);
        expect(result.read.io_bytes).toBeGreaterThanOrEqual(2 * MIB);
      }
    },
  },
  'a write through one hard link, seen through the other': {
    async work() {
      const script = 'echo old > first; ln first second; cat first second; echo newer 1<> second; cat first';
      expect(await inMount(script)).toBe('old\nold\nnewer');
    },
    async verify() {
      expect(await inMount('test first -ef second; stat -c %h first; cat second')).toBe('2\nnewer');
      expect(await inMount('echo extra >> first; tail -n 1 second; truncate -s 6 second; cat first')).toBe(
        'extra\nnewer',
      );
    },
  },
};

describe('on a mount', () => {
  for (const [name, { work, verify }] of Object.entries(programs)) {
    test(name, async () => {
      await work();
      await verify();
    });
  }
});

describe('after a remount with no local state', () => {
  beforeAll(async () => {
    mount = await lab.remount(store, mount);
  });
  for (const [name, { verify }] of Object.entries(programs)) test(name, verify);

  test('the volume passes its check', async () => {
    await mount.unmount();
    expect((await lab.machine().run(['check', store, '--read-data'])).status).toBe(0);
  });
});
