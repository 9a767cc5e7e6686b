import { join } from 'node:path';
import { describeTree, MIB, PASSWORD, seededBytes, sha256, writeTree } from '../support/index.ts';
import { Puppet } from './support/puppet.ts';
import { turnedPhoto } from './support/sample.ts';
import { expect, hashOf, test, unzip } from './support/test.ts';
import { Visitor } from './support/visitor.ts';
import { startWebKit } from './support/webkit.ts';
import type { World } from './support/world.ts';

const BROWSERS = {
  Firefox: async (world: World) => (await Puppet.firefox(world)).remote(),
  WebKit: startWebKit,
};

for (const [name, start] of Object.entries(BROWSERS)) {
  test(`${name} makes a volume, edits it, previews, downloads, locks and unlocks @desktop`, async ({
    world,
  }) => {
    const [machine, store] = [world.box.machine(), world.folder()];
    const [large, photo] = [seededBytes(1, 5 * MIB + 1), await turnedPhoto()];
    const files = { 'large.bin': large, 'photo.jpg': photo, 'note.txt': 'Leave at dawn.' };
    const local = writeTree(world.folder(), files);
    const [browser, url] = await Promise.all([start(world), world.serve(machine, store)]);
    const visitor = new Visitor(browser);

    await visitor.goto(url);
    await visitor.fill('New password', PASSWORD);
    await visitor.fill('The same again', PASSWORD);
    await visitor.click('button', 'Create the volume');
    await visitor.until(`document.querySelector('.recovery-key')`);
    machine.env.FFS_PASSWORD = await browser.evaluate(`document.querySelector('.recovery-key').textContent`);
    await visitor.click('button', 'I have saved it');

    for (const file of Object.keys(files)) await visitor.upload(join(local, file));
    await visitor.until(
      `${await visitor.sees('row', 'photo.jpg')}.querySelector('img')?.naturalWidth === 128`,
    );
    await visitor.click('button', 'New folder');
    await visitor.fill('Name', 'Trip');
    await visitor.confirm('Create');
    // A click goes to a point, so what is above that point must have loaded.
    await visitor.sees('row', 'Trip');
    await visitor.act('note.txt', 'Rename');
    await visitor.fill('Name', 'plan.txt');
    await visitor.confirm('Rename');
    await visitor.act('plan.txt', 'Move');
    await visitor.click('button', 'Trip');
    await visitor.confirm('Move here');
    await visitor.misses('row', 'plan.txt');
    await visitor.act('large.bin', 'Delete');
    await visitor.misses('row', 'large.bin');
    await visitor.sees('text', 'Deleted “large.bin”');
    await visitor.click('button', 'Undo');
    await visitor.sees('row', 'large.bin');

    await visitor.act('photo.jpg', 'Delete');
    await visitor.sees('text', 'Deleted “photo.jpg”');
    await visitor.click('button', 'Deleted');
    await visitor.click('button', 'Restore');
    await visitor.sees('text', 'Restored “photo.jpg”');
    await visitor.click('button', 'Dismiss');
    await visitor.click('button', 'Health');
    await visitor.sees('text', '3 files, 1 folder');
    await visitor.click('button', 'Full check');
    await visitor.until(`document.body.innerText.includes('No damage found')`);
    await visitor.click('button', 'Files');

    await visitor.open('photo.jpg');
    await visitor.until(`document.querySelector('img[alt="photo.jpg"]')?.naturalWidth > 256`);
    await visitor.click('button', 'Close the preview');
    expect(await hashOf(await visitor.download('large.bin'))).toBe(sha256(large));
    expect(unzip('-p', await visitor.download('Trip', 'Trip.zip'), 'Trip/plan.txt')).toBe('Leave at dawn.');

    await visitor.click('button', 'Lock');
    await visitor.fill('Password', PASSWORD);
    await visitor.click('button', 'Unlock');
    await visitor.open('Trip');
    await visitor.open('plan.txt');
    await visitor.sees('text', 'Leave at dawn.');
    expect(await visitor.uncaughtErrors()).toEqual([]);

    const stored = world.folder();
    await machine.ok(['get', store, '/', stored]);
    const expected = { 'large.bin': large, 'photo.jpg': photo, 'Trip/plan.txt': 'Leave at dawn.' };
    expect(describeTree(stored)).toEqual(describeTree(writeTree(world.folder(), expected)));
  });
}
