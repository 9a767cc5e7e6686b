import { describe, expect, it } from 'vitest';
import { toArray } from '../src/async.ts';
import { BLOCK_BYTES } from '../src/blocks/ref.ts';
import { Random } from './support/random.ts';
import { bytesOf, namesIn, newVolume, text, textOf } from './support/volumes.ts';

describe('file content', () => {
  it.each([1, 2, 3, 4])(
    'follows a plain buffer through writes, truncations and commits (seed %i)',
    async (seed) => {
      const random = new Random(seed);
      const { volume, open } = await newVolume();
      const near = () =>
        Math.max(
          0,
          random.pick([0, 512, 1, 2, 4, 5].map((n) => (n < 6 ? n * BLOCK_BYTES : n))) + random.below(7) - 3,
        );
      let model = Buffer.alloc(0);
      const resize = (size: number) => (model = Buffer.concat([model], size));
      let handle = await volume.create('/file');
      for (let step = 0; step < 80; step++) {
        const [choice, at] = [random.below(10), near()];
        if (choice < 5) {
          const data = random.bytes(random.pick([1, 600, BLOCK_BYTES, BLOCK_BYTES + 9]));
          await handle.write(at, data);
          resize(Math.max(model.length, at + data.length)).set(data, at);
        } else if (choice < 7) {
          await handle.truncate(at);
          model = Buffer.concat([model.subarray(0, at), Buffer.alloc(Math.max(0, at - model.length))]);
        } else if (choice < 8) await volume.commit();
        else {
          await handle.close();
          handle = await volume.open('/file');
        }
        const [from, length] = [near(), near()];
        expect(Buffer.from(await handle.read(from, length)).equals(model.subarray(from, from + length))).toBe(
          true,
        );
        expect(handle.stat().size).toBe(model.length);
      }
      await volume.commit();
      expect((await bytesOf(await open(), '/file')).equals(model)).toBe(true);
    },
  );

  it('takes no space for holes or for a second copy', async () => {
    const { store, volume, open } = await newVolume();
    const handle = await volume.create('/sparse');
    await handle.truncate(10 * 2 ** 30);
    await handle.write(5 * 2 ** 30, text('x'));
    const content = new Random('copy').bytes(8_000_000);
    await volume.writeFile('/first', content);
    await volume.commit();
    const other = await open();
    await other.writeFile('/second', content);
    await other.commit();
    expect(store.storedBytes).toBeLessThan(content.length * 1.05);
    expect(
      Buffer.concat(await toArray(other.read('/sparse', { start: 5 * 2 ** 30 - 1, end: 5 * 2 ** 30 + 2 }))),
    ).toEqual(Buffer.from('\0x\0'));
  });

  it('leaves the old file when the new content fails', async () => {
    const { volume } = await newVolume();
    await volume.writeFile('/file', text('old'));
    async function* failing() {
      yield new Uint8Array(600_000).fill(1);
      throw new Error('The source went away.');
    }
    await expect(volume.writeFile('/file', failing())).rejects.toThrow('went away');
    expect(await textOf(volume, '/file')).toBe('old');
  });

  it('fetches little more than backward strides need', async () => {
    const { store, volume, open } = await newVolume();
    await volume.writeFile('/file', new Random('strides').bytes(48 * 2 ** 20));
    await volume.commit();
    for (const piece of [4096, 2 ** 20]) {
      const handle = await (await open()).open('/file');
      const before = store.counts.bytesDown;
      for (let at = 45; at > 0; at -= 3) {
        for (let done = 0; done < piece; done += 131_072)
          await handle.read(at * 2 ** 20 + done, Math.min(piece, 131_072));
      }
      // A stride begins and ends within a block, and a long one earns one more ahead of it.
      const spare = (piece > BLOCK_BYTES ? 2.5 : 1.5) * BLOCK_BYTES;
      expect(store.counts.bytesDown - before).toBeLessThan(15 * (piece + spare));
    }
  });
});

describe('names', () => {
  it('are refused with POSIX codes, and nothing changes', async () => {
    const { volume } = await newVolume();
    await volume.mkdir('/full/inner', { parents: true });
    await volume.mkdir('/other');
    await volume.writeFile('/file', text('x'));
    const refusals: [() => Promise<unknown>, string][] = [
      [() => volume.mkdir('/full'), 'EEXIST'],
      [() => volume.mkdir('/file/x', { parents: true }), 'ENOTDIR'],
      [() => volume.create('/nowhere/x'), 'ENOENT'],
      [() => volume.create(`/${'語'.repeat(85)}x`), 'ENAMETOOLONG'],
      [() => volume.create('/\ud800'), 'EILSEQ'],
      [() => volume.create('/full/../x'), 'EINVAL'],
      [() => volume.writeFile('/full', text('x')), 'EISDIR'],
      [() => volume.remove('/full'), 'ENOTEMPTY'],
      [() => volume.remove('/'), 'EBUSY'],
      [() => volume.rename('/other', '/full'), 'ENOTEMPTY'],
      [() => volume.rename('/full', '/full/inner/x'), 'EINVAL'],
      [() => volume.rename('/file', '/other'), 'EISDIR'],
      [() => volume.rename('/other', '/file'), 'ENOTDIR'],
      [() => volume.link('/full', '/x'), 'EPERM'],
      [() => volume.setAttributes('/file', { mtime: Number.NaN }), 'EINVAL'],
      [() => volume.setExtendedAttribute('/file', 'user.x', new Uint8Array(70_000)), 'E2BIG'],
      [() => volume.writeFile('/x', text(''), { sizeHint: 2 ** 51 }), 'EFBIG'],
    ];
    for (const [attempt, code] of refusals)
      await expect(attempt(), String(attempt)).rejects.toMatchObject({ code });
    expect(await namesIn(volume)).toEqual(['file', 'full', 'other']);
  });

  it('keep attributes, links and thumbnails', async () => {
    const { volume, open } = await newVolume();
    const attributes = {
      mode: 0o4751,
      uid: 7,
      gid: 8,
      mtime: -1234.5,
      atime: 0,
      birthtime: 2_208_988_800_000,
    };
    await volume.writeFile('/\ufeffa', text('one'), { ...attributes, thumbnail: text('small') });
    await volume.setExtendedAttribute('/\ufeffa', 'user.x', text('y'));
    await volume.link('/\ufeffa', '/b');
    await volume.commit();
    const other = await open();
    expect(await other.stat('/\ufeffa')).toMatchObject({ ...attributes, links: 2, size: 3 });
    expect(Buffer.from((await other.thumbnail('/b')) ?? []).toString()).toBe('small');
    expect([...(await other.extendedAttributes('/b')).keys()]).toEqual(['user.x']);
    const handle = await other.open('/b');
    await other.remove('/b');
    await handle.write(0, text('two'));
    await handle.close();
    expect(await textOf(other, '/\ufeffa')).toBe('two');
    expect(await other.stat('/\ufeffa')).toMatchObject({ links: 1, hasThumbnail: false });
  });
});
