import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { served } from './support.ts';

const setting = (property: string, attributes = '') =>
  `<D:propertyupdate xmlns:D="DAV:" xmlns:Z="urn:schemas-microsoft-com:"><D:set><D:prop ${attributes}>${property}</D:prop></D:set></D:propertyupdate>`;

async function withFile() {
  const all = await served();
  await all.volume.writeFile('/file', Buffer.from('text'));
  return {
    ...all,
    set: (...given: Parameters<typeof setting>) => all.status('PROPPATCH', '/file', {}, setting(...given)),
    listing: async () => (await all.send('PROPFIND', '/', { depth: 1 })).body,
  };
}

test('what is set during an upload outlasts it', async () => {
  const { volume, begin, set, listing } = await withFile();
  await set('<Z:colour>red</Z:colour>');
  const writeFile = vi.spyOn(volume, 'writeFile');
  const upload = begin('PUT', '/file', { 'Content-Length': 2 });
  upload.write('a');
  await vi.waitUntil(() => writeFile.mock.calls.length > 0);
  await set('<Z:colour>blue</Z:colour><Z:Win32CreationTime>26 Apr 2008 00:00 GMT</Z:Win32CreationTime>');
  await volume.setAttributes('/file', { mode: 0o600 });
  await new Promise((resolve) => upload.on('response', resolve).end('b'));
  expect(await listing()).toContain('>blue<');
  expect(await volume.stat('/file')).toMatchObject({
    size: 2,
    mode: 0o600,
    birthtime: Date.UTC(2008, 3, 26),
  });
});

test('properties that are set at once on a busy volume all stay', async () => {
  const { volume, set, listing } = await withFile();
  const write = volume.setExtendedAttribute.bind(volume);
  vi.spyOn(volume, 'setExtendedAttribute').mockImplementation((...given) =>
    sleep(50).then(() => write(...given)),
  );
  await Promise.all([set('<Z:colour>red</Z:colour>'), set('<Z:shape>round</Z:shape>')]);
  expect((await listing()).match(/>(red|round)</g)).toHaveLength(2);
});

test("the request's own attributes are no property", async () => {
  const { set, listing } = await withFile();
  await set('<colour>red</colour>', 'xmlns="urn:paint"');
  expect(await listing()).toContain('>red<');
  expect(await listing()).not.toContain('<prop xmlns=');
});

test.each(['\x01', 'one<Z:b/>two', '<Z:a/><Z:b/><Z:a/>'])(
  'the value %j is refused, since it would not come back as it is',
  async (value) => {
    const { set, listing } = await withFile();
    expect(await set(`<Z:note>${value}</Z:note>`)).toBe(400);
    expect(await set('<Z:list> <Z:a>1</Z:a> <Z:a>2</Z:a> <Z:b/> </Z:list>')).toBe(207);
    expect(await listing()).toContain('<Z:a>1</Z:a><Z:a>2</Z:a><Z:b/>');
    expect(await listing()).not.toContain('note');
  },
);
