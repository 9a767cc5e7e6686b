import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { MIB, seededBytes } from '../support/index.ts';
import { Computer } from './computer.ts';

test.each(['arm64', 'Node 22', 'Node 24'] as const)(
  '%s mounts with the binding that the package brings',
  async (platform) => {
    const pc = new Computer(platform);
    onTestFinished(() => pc.remove());
    pc.env.CC = 'no-such-compiler';
    const { store, onLinux } = await pc.newVolume('vault');
    const [disk, data] = [pc.box.folder('mounted'), seededBytes(platform, MIB)];
    const mount = pc.start(['mount', store, disk]);
    await mount.firstLine();
    try {
      writeFileSync(join(disk, 'file'), data, { flush: true });
      expect(readFileSync(join(disk, 'file')).equals(data)).toBe(true);
    } finally {
      await pc.ok('unmount', disk);
    }
    expect((await mount.done).status).toBe(0);
    expect((await onLinux('cat', '/file')).bytes.equals(data)).toBe(true);
  },
);
