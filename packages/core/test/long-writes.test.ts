import { describe, expect, it } from 'vitest';
import type { Volume } from '../src/index.ts';
import { namesIn, newVolume, text, textOf } from './support/volumes.ts';

/** Writes "ours" to /folder/f, while another device makes a change that the writer merges half way. */
async function writeDuring(change: (other: Volume) => Promise<unknown>, { isNew = false } = {}) {
  const { volume, open } = await newVolume();
  await volume.mkdir('/folder');
  if (!isNew) await volume.writeFile('/folder/f', text('first'));
  await volume.commit();
  const other = await open();
  async function* content() {
    yield text('ou');
    await change(other);
    await other.commit();
    await volume.refresh();
    yield text('rs');
  }
  await volume.writeFile('/folder/f', content());
  await volume.commit();
  await other.writeFile('/later', text('x'));
  await other.commit();
  const reader = await open();
  const texts: string[] = [];
  for (const name of await namesIn(reader, '/folder'))
    texts.push(await textOf(reader, `/folder/${name}`).catch(() => 'a folder'));
  return texts;
}

describe('a long write', () => {
  const edit = (other: Volume) => other.writeFile('/folder/f', text('theirs'));

  it.each([false, true])('keeps what another device wrote meanwhile (new file: %s)', async (isNew) => {
    expect(await writeDuring(edit, { isNew })).toEqual(['ours', 'theirs']);
  });

  it('keeps an edit made through another name of the file', async () => {
    const texts = await writeDuring(async (other) => {
      await other.link('/folder/f', '/twin');
      const handle = await other.open('/twin');
      await handle.write(0, text('theirs'));
      await handle.close();
    });
    expect(texts).toEqual(['ours', 'theirs']);
  });

  it('goes beside a folder that took its name', async () => {
    expect(await writeDuring((other) => other.mkdir('/folder/f'), { isNew: true })).toEqual([
      'a folder',
      'ours',
    ]);
  });

  it.each<[string, (other: Volume) => Promise<void>]>([
    ['a change of mode', (other) => other.setAttributes('/folder/f', { mode: 0o600 })],
    ['the removal of the file', (other) => other.remove('/folder/f')],
    ['the removal of its folder', (other) => other.remove('/folder', { recursive: true })],
  ])('beats %s', async (_, change) => {
    expect(await writeDuring(change)).toEqual(['ours']);
  });

  it("replaces its own device's earlier write, across a commit", async () => {
    const { volume } = await newVolume();
    async function* content() {
      await volume.writeFile('/f', text('quick'));
      await volume.commit();
      yield text('slow');
    }
    await volume.writeFile('/f', content());
    expect([await namesIn(volume), await textOf(volume, '/f')]).toEqual([['f'], 'slow']);
  });
});
