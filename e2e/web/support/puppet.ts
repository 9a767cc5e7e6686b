import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Browser, type ElementHandle, launch, type Page } from 'puppeteer-core';
import { waitFor } from '../../support/index.ts';
import { chromiumOptions, firefoxPath } from './browsers.ts';
import type { RemoteBrowser } from './remote.ts';
import type { World } from './world.ts';

/** The app under Puppeteer, for what Playwright cannot do. */
export class Puppet {
  readonly page: Page;
  private readonly downloads: string;

  private constructor(page: Page, downloads: string) {
    this.page = page;
    this.downloads = downloads;
  }

  /** The system's Firefox. */
  static async firefox(world: World, width = 800): Promise<Puppet> {
    const downloads = world.folder();
    const browser = await launch({
      browser: 'firefox',
      defaultViewport: { width, height: 600 },
      executablePath: firefoxPath(),
      userDataDir: world.folder(),
      timeout: 120_000,
      extraPrefsFirefox: {
        'browser.download.folderList': 2,
        'browser.download.dir': downloads,
        // It reaches no host but those given by number.
        'network.dns.disabled': true,
      },
    });
    return Puppet.start(world.own(browser), downloads);
  }

  /** Chromium as a visitor has it. Playwright always turns on the network inspector, which keeps copies of replies. */
  static async chromium(world: World): Promise<Puppet> {
    const downloads = world.folder();
    const { executablePath, args = [] } = chromiumOptions();
    const browser = await launch({
      executablePath,
      args: [...args, '--no-sandbox'],
      userDataDir: world.folder(),
      networkEnabled: false,
      downloadBehavior: { policy: 'allow', downloadPath: downloads },
    });
    return Puppet.start(world.own(browser), downloads);
  }

  private static async start(browser: Browser, downloads: string): Promise<Puppet> {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    return new Puppet(page, downloads);
  }

  remote(): RemoteBrowser {
    const { page, downloads } = this;
    const handle = (element: string) =>
      page.evaluateHandle(element) as Promise<ElementHandle<HTMLInputElement>>;
    return {
      downloads,
      goto: async (url) => void (await page.goto(url)),
      evaluate: <Value>(expression: string) => page.evaluate(expression) as Promise<Value>,
      click: async (element) => (await handle(element)).click(),
      type: async (element, text) => (await handle(element)).type(text),
      attach: async (input, path) => (await handle(input)).uploadFile(path),
    };
  }

  async unlock(password: string): Promise<void> {
    await this.page.locator('input[type=password]').fill(password);
    await this.click('Unlock');
    await this.page.waitForSelector('[role=grid]');
  }

  /** Clicks the button with this label or text. */
  click(name: string): Promise<void> {
    return this.page
      .locator(`xpath/(//button[@aria-label="${name}" or text()="${name}" or span="${name}"])[last()]`)
      .click();
  }

  async open(...names: string[]): Promise<void> {
    for (const name of names)
      await this.page.locator(`[role=row][aria-label="${name}"] .cell-name .name`).click();
  }

  /** Gives the path of the saved file, once the browser takes it for complete. */
  async download(name: string, savedAs = name): Promise<string> {
    await this.click(`Actions for ${name}`);
    await this.click('Download');
    const path = join(this.downloads, savedAs);
    // In Firefox an empty file holds the name until then.
    await waitFor(savedAs, () => existsSync(path) && statSync(path).size > 0, 480_000);
    return path;
  }
}
