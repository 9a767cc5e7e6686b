import { existsSync } from 'node:fs';
import { relayInfo } from '@ffs/stores/browser';
import { afterAll, expect, test } from 'vitest';
import { Sandbox, waitFor } from '../support/index.ts';

const box = new Sandbox();
const machine = box.machine();
afterAll(() => box.remove());

async function serve(args: string[]): Promise<{ url: string; token: string; port: number }> {
  const running = machine.start(['serve', '--json', '--quiet', ...args]);
  const [line] = await waitFor('the link', () => {
    if (running.child.exitCode !== null) throw new Error(running.output());
    return /^\{.*\}$/m.exec(running.output());
  });
  return JSON.parse(line);
}

test('a second daemon finds a port of its own, unless it is told to take the first one', async () => {
  const first = await serve([]);
  const second = await serve([box.folder('vault')]);
  expect(second.port).not.toBe(first.port);
  expect(await relayInfo(first.url, first.token)).toEqual({});
  expect((await relayInfo(second.url, second.token)).store?.address).toBe(box.path('vault'));
  const third = await machine.run(['serve', '--port', String(first.port)]);
  expect([third.status, third.stdout]).toEqual([1, '']);
  expect(third.stderr).toContain(`Port ${first.port} is in use`);
});

test('a store that is not there is an error, and is not made', async () => {
  expect(await machine.run(['serve', './absent'])).toMatchObject({ status: 4, stdout: '' });
  expect(existsSync(box.path('absent'))).toBe(false);
});

test.each(['65536', 'http', '1.5'])('--port %s is a usage error', async (port) => {
  expect(await machine.run(['serve', '--port', port])).toMatchObject({ status: 2, stdout: '' });
});
