// No test can work the system's folder dialog. But a folder that is dropped on a page gives the same handle.
import { chromium, type Page } from '@playwright/test';
import { writeTree } from '../../support/index.ts';
import { chromiumOptions } from './browsers.ts';
import type { Drive } from './drive.ts';
import type { World } from './world.ts';

const ALLOW = 1;
const PICKER = `window.showDirectoryPicker = () => new Promise((resolve) => {
  const take = (event) => (event.preventDefault(), event.stopPropagation());
  addEventListener('dragover', take, { capture: true });
  addEventListener('drop', (event) => (take(event), resolve(event.dataTransfer.items[0].getAsFileSystemHandle())), { capture: true, once: true });
})`;

/** A page in a browser of its own, whose profile allows writing to folders without a prompt. */
export async function pageThatPicks(world: World): Promise<Page> {
  const settings = { profile: { default_content_setting_values: { file_system_write_guard: ALLOW } } };
  const profile = writeTree(world.folder(), { 'Default/Preferences': JSON.stringify(settings) });
  const context = world.own(await chromium.launchPersistentContext(profile, chromiumOptions()));
  await context.addInitScript(PICKER);
  return context.newPage();
}

export async function pickFolder(drive: Drive, folder: string): Promise<void> {
  await drive.button('Use a folder on this device').click();
  const browser = await drive.page.context().newCDPSession(drive.page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await browser.send('Input.dispatchDragEvent', { type, x: 10, y: 10, data });
}
