import { mkdirSync } from 'node:fs';
import { figure } from '../harness/numbers.ts';
import { defineSuite } from '../harness/suite.ts';
import { FILES_PER_FOLDER } from '../rigs/data.ts';
import { againstPeers, DISK_PROGRAMS, onEachDisk } from '../rigs/disks.ts';
import { capSentence, PAGE, readPiece, repeat, withFile, writePiece } from '../rigs/workloads.ts';

const [MKDIR, CREATE] = ['mkdir, per s', 'Create empty, per s'];
const [WRITE, READ] = ['Create and write 4 KiB, per s', 'Read 4 KiB, per s'];
/** Only these are cut short by `cap`. */
const SLOW = ['CryFS', 'rclone crypt'];

const folderOf = (root: string, kind: string, index: number) =>
  `${root}/${kind}-${Math.floor(index / FILES_PER_FOLDER)}`;

export const smallFiles = defineSuite({
  name: 'small-files',
  title: 'Mount: small files',
  needs: DISK_PROGRAMS,
  sizes: { operations: 3000, cap: 0 },
  quick: { operations: 1000, cap: 1 },
  method: ({ operations, cap }) =>
    `${figure(operations)} of each operation, one after another, ${figure(FILES_PER_FOLDER)} to a folder, each kind on a fresh mount. Files are opened and closed each time, with no \`fsync\`.${capSentence(cap, `A step on ${SLOW.join(' or ')}`)}`,
  targets: [
    ...againstPeers('empty create', CREATE, 1),
    ...againstPeers('4 KiB create', WRITE, 1.1),
    ...againstPeers('4 KiB read', READ, 1.1),
  ],
  run: (bench) =>
    onEachDisk(bench, { rewrites: false }, async ({ name, mount }) => {
      const { operations } = bench.sizes;
      const cap = SLOW.includes(name) ? bench.sizes.cap : 0;
      async function make(row: string, kind: string, step: (path: string, index: number) => void) {
        const { path, unmount } = await mount();
        const { count, seconds } = repeat(operations, cap, (index) => {
          const folder = folderOf(path, kind, index);
          if (index % FILES_PER_FOLDER === 0) mkdirSync(folder);
          step(`${folder}/${index}`, index);
        });
        bench.record(row, name, count / (seconds + (await unmount())));
        return count;
      }
      await make(MKDIR, 'folders', (path) => mkdirSync(path));
      await make(CREATE, 'empty', (path) => withFile(path, 'w', () => {}));
      const written = await make(WRITE, 'files', (path, index) =>
        withFile(path, 'w', (file) => writePiece(file, index, PAGE)),
      );

      const { path, unmount } = await mount();
      const { count, seconds } = repeat(written, cap, (index) =>
        withFile(`${folderOf(path, 'files', index)}/${index}`, 'r', (file) => readPiece(file, index, PAGE)),
      );
      await unmount();
      bench.record(READ, name, count / seconds);
    }),
});
