import fs from 'node:fs';
import { windowsPath } from '@ffs/core/disk';
import { expect, test } from 'vitest';
import { get, inspectSource, Tally } from '../src/index.ts';
import { nodeFiles } from '../src/node/index.ts';
import type { LocalFiles } from '../src/transfer/local-files.ts';
import { volumeAndFolder } from './local-disk.ts';

const SHARE = '//nas/share';

/** A network share that is also the drive Z:, with files that the volume lacks. */
async function shared() {
  const { volume, at } = await volumeAndFolder();
  await volume.writeFile('/stored', Buffer.from('text'));
  fs.mkdirSync(at('out'));
  for (const name of ['extra', 'keep']) fs.writeFileSync(at(`out/${name}`), name);
  const top = fs.realpathSync(at());
  const here = (path: string) =>
    path.replace(/^(\/\/nas\/share|Z:)(?=\/|$)|^/i, (_, on) => (on ? top : at('none/')));
  const disk: LocalFiles = {
    ...nodeFiles,
    spell: windowsPath,
    stat: (path, options) => nodeFiles.stat(here(path), options),
    list: (path) => nodeFiles.list(here(path)),
    write: (path, file) => nodeFiles.write(here(path), file),
    remove: (path) => nodeFiles.remove(here(path)),
    makeParents: async () => {},
    resolve: async (path) => ({
      absolute: path,
      real: (await nodeFiles.resolve(here(path))).real.replace(top, SHARE),
    }),
  };
  const mirror = (target: string, pattern: string) =>
    get(volume, '/', disk, target, new Tally(), { delete: true, exclude: [pattern] });
  return { volume, at, disk, mirror, names: () => fs.readdirSync(at('out')) };
}

test.each([
  [`${SHARE}/out`, `${SHARE}/out/keep`],
  [`${SHARE}/out`, 'Z:/out/keep'],
  [`${SHARE}/out`, '/keep'],
  ['Z:/out', `${SHARE}/out/keep`],
  ['Z:/out', '//?/Z:/out/keep'],
  ['Z:/out', 'z:/out/keep'],
])('get --delete into %s spares %s', async (target, pattern) => {
  const { mirror, names } = await shared();
  await mirror(target, pattern);
  expect(names()).toEqual(['keep', 'stored']);
});

test.each(['C:/Program Files/Git/keep', 'Z:/other/keep', '//nas/other/keep', '%USERPROFILE%/out/keep'])(
  '%s is not in the folder, so get deletes nothing and put warns',
  async (pattern) => {
    const { disk, mirror, names } = await shared();
    await expect(mirror('Z:/out', pattern)).rejects.toThrow('can match nothing');
    expect(names()).toEqual(['extra', 'keep']);
    expect((await inspectSource(disk, 'Z:/out', { exclude: [pattern] })).excludes.flawed).toEqual([pattern]);
  },
);

test('with no drives too, a full path outside the target stops get --delete', async () => {
  const { volume, at, names } = await shared();
  const fetch = (pattern: string, deletes: boolean) =>
    get(volume, '/', nodeFiles, at('out'), new Tally(), { delete: deletes, exclude: [pattern] });
  await expect(fetch(at('other/keep'), true)).rejects.toThrow('outside the folder');
  await fetch(at('other/keep'), false);
  expect(names()).toEqual(['extra', 'keep', 'stored']);
  await fetch('/absent/keep', true);
  expect(names()).toEqual(['stored']);
});
