import { writeFileSync } from 'node:fs';
import { figure, secondsOf } from '../harness/numbers.ts';
import { defineSuite } from '../harness/suite.ts';
import { execute } from '../rigs/commands.ts';
import { againstGocryptfs, DISK_PROGRAMS, onEachDisk } from '../rigs/disks.ts';

const RATE = 'Transactions, per s';

export const sqlite = defineSuite({
  name: 'sqlite',
  title: 'Mount: SQLite',
  needs: [...DISK_PROGRAMS, 'sqlite3'],
  sizes: { transactions: 1000 },
  quick: { transactions: 100 },
  method: ({ transactions }) =>
    `\`sqlite3\` with its defaults inserts ${figure(transactions)} rows of 100 random bytes, each in a transaction of its own.`,
  targets: [againstGocryptfs('SQLite transactions', RATE, 0.7)],
  async run(bench) {
    const { transactions } = bench.sizes;
    const script = bench.world.box.path('rows.sql');
    const inserts = 'insert into rows values (randomblob(100));\n'.repeat(transactions);
    writeFileSync(script, `create table rows (value);\n${inserts}select count(*) from rows;\n`);
    await onEachDisk(bench, { rewrites: true }, async ({ name, mount }) => {
      const { path, unmount } = await mount();
      const seconds = await secondsOf(async () => {
        const count = await execute(['sqlite3', '-bail', 'rows.db', `.read "${script}"`], path);
        if (Number(count) !== transactions) throw new Error(`${name} has ${count} rows.`);
      });
      bench.record(RATE, name, transactions / (seconds + (await unmount())));
    });
  },
});
