import { expect, test, vi } from 'vitest';
import { refusal } from '../src/errors.ts';
import { Handle, type HandleOwner, type OpenFile } from '../src/files/open-file.ts';

test.each([
  ['write', (handle: Handle) => handle.write(0, new Uint8Array(1))],
  ['hole', (handle: Handle) => handle.punchHole(0, 1)],
])('a %s that waits for room while the volume halts is refused', async (_, change) => {
  const requireWritable = vi.fn();
  const room = async () =>
    requireWritable.mockImplementation(() => {
      throw refusal('EROFS', '/file');
    });
  const file = { path: '/file', edit: vi.fn() };
  const owner = { context: { requireWritable, room }, afterWrite() {} };
  const handle = new Handle(file as unknown as OpenFile, owner as unknown as HandleOwner);
  await expect(change(handle)).rejects.toMatchObject({ code: 'EROFS' });
  expect(file.edit).not.toHaveBeenCalled();
});
