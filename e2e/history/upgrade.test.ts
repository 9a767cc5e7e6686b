import { afterAll, expect, it } from 'vitest';
import { Sandbox } from '../support/index.ts';

const box = new Sandbox();
afterAll(() => box.remove());

it('upgrades a format 1 volume once its owner agrees, and says what to update', async () => {
  const machine = box.machine();
  await machine.init('vault', ['--format-version', '1']);
  await machine.ok(['put', 'vault', '-', '/kept'], { input: 'kept' });
  expect((await machine.run(['upgrade', 'vault'])).stderr).toContain('--yes');
  expect(await machine.json(['status', 'vault'])).toMatchObject({ formatVersion: 1 });

  expect((await machine.ok(['upgrade', 'vault', '--yes'])).stdout).toMatch(
    /published site[\s\S]*copies this store/,
  );
  expect(await machine.json(['upgrade', 'vault'])).toEqual({
    upgraded: false,
    formatVersion: 2,
    toUpdate: [],
  });
  expect((await machine.ok(['cat', 'vault', '/kept'])).stdout).toBe('kept');
});
