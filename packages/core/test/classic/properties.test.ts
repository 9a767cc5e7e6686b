import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Volume } from '../../src/api/volume.ts';
import { openImage, sealImage } from '../../src/classic/image.ts';
import { encodeDirectory, encodeTable, parseDirectory, parseTable } from '../../src/classic/records.ts';
import { hasCode } from '../../src/errors.ts';
import { isValidName } from '../../src/paths.ts';
import { nodePlatform } from '../../src/platform/node.ts';
import { webPlatform } from '../../src/platform/web.ts';
import { decodeImage, directoryBytes, encodeImage, tableBytes } from './reference.ts';
import { sampleImage } from './sample.ts';
import { type Contents, contentsOf, create, judged, open, PASSWORD, STORES, TINY_IMAGES } from './support.ts';

const seed = 20_230_601;
const uint32 = fc.integer({ min: 0, max: 2 ** 32 - 1 });
const time = fc.integer({ min: 0, max: 8e15 });

const tables = fc
  .array(
    fc.record({
      length: uint32,
      isDirectory: fc.boolean(),
      times: fc.tuple(time, time, time),
      images: fc.uniqueArray(uint32.map(String), { maxLength: 3 }),
    }),
    { minLength: 1 },
  )
  .map((inodes) =>
    inodes.map((inode, index) => {
      const isDirectory = index === 0 || inode.isDirectory;
      const length = isDirectory || inode.images.length === 0 ? 0 : inode.length;
      return { ...inode, number: index * 3, isDirectory, length };
    }),
  )
  .map(tableBytes);

const directories = fc
  .uniqueArray(fc.string({ unit: 'binary', maxLength: 30 }).filter(isValidName))
  .map((names) => names.map((name) => Buffer.from(name)).sort(Buffer.compare))
  .map((names) => directoryBytes(names.map((name, index) => [name, index + 1])));

/** Overwrites a few bytes, and sometimes cuts the end off. */
function mutated(originals: fc.Arbitrary<Buffer>): fc.Arbitrary<Buffer> {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 3 });
  return fc.tuple(originals, edits, fc.option(fc.nat(), { freq: 2 })).map(([original, changes, cut]) => {
    const bytes = Buffer.from(original);
    for (const [at, value] of changes) bytes[at % bytes.length] = value;
    return cut === null ? bytes : bytes.subarray(0, cut % bytes.length);
  });
}

function unlessDamaged<T>(parse: () => T): T | undefined {
  try {
    return parse();
  } catch (error) {
    if (hasCode(error, 'damaged')) return undefined;
    throw error;
  }
}

test('tables and directories are written back byte for byte', () => {
  fc.assert(
    fc.property(tables, directories, (table, directory) => {
      expect(Buffer.from(encodeTable(parseTable(table)))).toEqual(table);
      expect(Buffer.from(encodeDirectory([...parseDirectory(directory, '/').values()].reverse()))).toEqual(
        directory,
      );
    }),
    { seed, numRuns: 200 },
  );
});

test('a mutated table or directory is damage, or is safe to use', () => {
  fc.assert(
    fc.property(mutated(tables), mutated(directories), (table, directory) => {
      for (const { created, accessed, modified } of unlessDamaged(() => parseTable(table)) ?? []) {
        for (const time of [created, accessed, modified]) expect(new Date(time).getTime()).toBe(time);
      }
      for (const name of unlessDamaged(() => parseDirectory(directory, '/'))?.keys() ?? []) {
        expect(name).not.toMatch(/^\.{0,2}$|[/\0]/);
      }
    }),
    { seed, numRuns: 1000 },
  );
});

test.each([
  ['Node', nodePlatform],
  ['the web', webPlatform],
])(
  'with the primitives of %s, images pass both ways, and a mutated one never gives other data',
  async (_, platform) => {
    const cipher = { platform, password: PASSWORD };
    const dataOf = async (png: Uint8Array) => {
      const opened = await openImage(cipher, png);
      return typeof opened === 'string' ? opened : Buffer.from(opened.data);
    };
    await fc.assert(
      fc.asyncProperty(fc.uint8Array({ maxLength: 400, size: 'max' }), async (data) => {
        expect(decodeImage(await sealImage(cipher, { time: Date.now(), data }), PASSWORD)).toEqual(
          Buffer.from(data),
        );
        expect(await dataOf(encodeImage(data, PASSWORD))).toEqual(Buffer.from(data));
      }),
      { seed, numRuns: 60 },
    );
    await fc.assert(
      fc.asyncProperty(mutated(fc.constant(sampleImage('468703135'))), async (png) => {
        expect(['foreign', 'locked', Buffer.from('Hello from a picture.\n')]).toContainEqual(
          await dataOf(png),
        );
      }),
      { seed, numRuns: 300 },
    );
  },
);

const paths = fc.constantFrom('/a', '/b', '/c', '/a/a', '/a/b', '/b/a', '/a/a/a');
const steps = fc.record({
  kind: fc.constantFrom(
    'mkdir',
    'put',
    'put',
    'write',
    'write',
    'truncate',
    'rename',
    'remove',
    'commit',
    'reopen',
  ),
  path: paths,
  to: paths,
  offset: fc.nat(150),
  data: fc.uint8Array({ maxLength: 120, size: 'max' }),
});
type Step = typeof steps extends fc.Arbitrary<infer T> ? T : never;

async function onVolume(volume: Volume, { kind, path, to, offset, data }: Step): Promise<void> {
  if (kind === 'mkdir') await volume.mkdir(path);
  if (kind === 'put') await volume.writeFile(path, data);
  if (kind === 'rename') await volume.rename(path, to);
  if (kind === 'remove') await volume.remove(path);
  if (kind !== 'write' && kind !== 'truncate') return;
  const handle = await volume.open(path);
  await (kind === 'write' ? handle.write(offset, data) : handle.truncate(offset));
  await handle.close();
}

async function onDisk(root: string, { kind, path: relative, to, offset, data }: Step): Promise<void> {
  const path = join(root, relative);
  if (kind === 'mkdir') fs.mkdirSync(path);
  if (kind === 'put') fs.writeFileSync(path, data);
  if (kind === 'rename') fs.renameSync(path, join(root, to));
  if (kind === 'remove') (fs.statSync(path).isDirectory() ? fs.rmdirSync : fs.unlinkSync)(path);
  if (kind === 'truncate') fs.truncateSync(path, offset);
  if (kind !== 'write') return;
  const file = fs.openSync(path, 'r+');
  fs.writeSync(file, data, 0, data.length, offset);
  fs.closeSync(file);
}

function diskContents(root: string): Contents {
  const contentOf = (path: string) => (fs.statSync(path).isFile() ? fs.readFileSync(path) : 'folder');
  const names = fs.readdirSync(root, { recursive: true, encoding: 'utf8' });
  return Object.fromEntries(names.map((name) => [`/${name}`, contentOf(join(root, name))]));
}

test.each(STORES)(
  'in %s, random changes give the results and errors of a real directory',
  async (_, makeStore) => {
    const codeOf = (error: { code?: string }) => error.code ?? error;
    const run = async (script: Step[], root: string) => {
      const store = makeStore(TINY_IMAGES);
      let volume = await create(store);
      for (const step of script) {
        expect(await onVolume(volume, step).catch(codeOf)).toBe(await onDisk(root, step).catch(codeOf));
        if (step.kind === 'commit' || step.kind === 'reopen') await volume.commit();
        if (step.kind === 'reopen') volume = await open(store);
      }
      expect(await contentsOf(volume)).toEqual(diskContents(root));
      await volume.commit();
      expect(judged(store)).toEqual(diskContents(root));
      expect((await volume.images()).filter((image) => image.role === 'other')).toEqual([]);
    };
    await fc.assert(
      fc.asyncProperty(fc.array(steps, { maxLength: 60, size: 'max' }), async (script) => {
        const root = fs.mkdtempSync(join(tmpdir(), 'ffs-classic-'));
        await run(script, root).finally(() => fs.rmSync(root, { recursive: true }));
      }),
      { seed, numRuns: 50 },
    );
  },
);
