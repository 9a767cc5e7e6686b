import type { Download, Locator, Page } from '@playwright/test';

/** The app, as a visitor drives it at either size. It needs no test runner, so benchmarks use it too. */
export class Drive {
  readonly page: Page;
  readonly transfers: Locator;
  /** The open dialog or preview. */
  readonly dialog: Locator;

  constructor(page: Page) {
    this.page = page;
    this.transfers = page.getByRole('region', { name: 'Transfers' });
    this.dialog = page.getByRole('dialog').last();
  }

  button(name: string | RegExp, within: Locator | Page = this.page): Locator {
    return within.getByRole('button', { name, exact: true });
  }

  async submitPassword(password: string): Promise<void> {
    await this.page.getByLabel('Password', { exact: true }).fill(password);
    await this.button('Unlock').click();
  }

  async typeNewPassword(password: string): Promise<void> {
    for (const label of ['New password', 'The same again']) await this.page.getByLabel(label).fill(password);
  }

  /** Goes to `url` and unlocks. A recovery key as `password` spares the key derivation. */
  async unlock(url: string, password: string): Promise<void> {
    await this.page.goto(url);
    await this.submitPassword(password);
    await this.enter();
  }

  /** Waits for the volume to show, and declines to set a new password on the way. */
  async enter(): Promise<void> {
    const [later, shell] = [this.button('Not now'), this.page.locator('.shell')];
    const refusal = this.page.locator('.gate [role=alert]');
    await later.or(shell).or(refusal).waitFor();
    if (await refusal.isVisible()) throw new Error(await refusal.innerText());
    if (await later.isVisible()) await later.click();
    await shell.waitFor();
  }

  row(name: string): Locator {
    return this.page.getByRole('row', { name, exact: true });
  }

  /** The names of the rows that exist, in order. */
  names(): Promise<string[]> {
    return this.page.locator('.row .cell-name .name').allTextContents();
  }

  /** Opens folders, and at the end perhaps a file's preview. */
  async open(...names: string[]): Promise<void> {
    for (const name of names) await this.row(name).locator('.cell-name .name').click();
  }

  async select(...names: string[]): Promise<void> {
    for (const name of names) await this.row(name).getByRole('checkbox').click();
  }

  async choose(item: string): Promise<void> {
    await this.page.getByRole('menuitem', { name: item, exact: true }).click();
  }

  /** Runs an action from a row's menu. */
  async act(name: string, action: string): Promise<void> {
    await this.row(name).getByRole('button').click();
    await this.choose(action);
  }

  async view(name: string): Promise<void> {
    await this.button(name, this.page.getByRole('navigation', { name: 'Views' })).click();
  }

  async crumb(name: string): Promise<void> {
    await this.button(name, this.page.getByRole('navigation', { name: 'Folders' })).click();
  }

  /** The download that `start` begins. Its `path()` waits for the end. */
  async downloadFrom(start: () => Promise<unknown>): Promise<Download> {
    const [download] = await Promise.all([this.page.waitForEvent('download'), start()]);
    return download;
  }

  download(name: string): Promise<Download> {
    return this.downloadFrom(() => this.act(name, 'Download'));
  }

  /** Picks files, or one folder, through the Upload button. */
  async upload(kind: 'Files' | 'Folder', paths: string[]): Promise<void> {
    await this.button('Upload').click();
    const [chooser] = await Promise.all([this.page.waitForEvent('filechooser'), this.choose(kind)]);
    await chooser.setFiles(paths);
  }

  /** Waits until every transfer has succeeded, and puts the list away. */
  async finishTransfers(): Promise<void> {
    await this.transfers.getByRole('heading', { name: /finished|failed/ }).waitFor();
    if (await this.transfers.getByRole('alert').count()) throw new Error(await this.transfers.innerText());
    await this.button('Clear finished transfers').click();
  }

  async saved(): Promise<void> {
    await this.page.locator('.saving:empty').waitFor({ state: 'attached' });
  }

  /** Seeks the previewed video or sound to a fraction of its length, and gives the time reached. */
  seek(fraction: number): Promise<number> {
    return this.page.locator('video, audio').evaluate(async (media: HTMLMediaElement, fraction) => {
      if (media.readyState === 0)
        await new Promise((resolve) => media.addEventListener('loadedmetadata', resolve));
      media.pause();
      media.currentTime = media.duration * fraction;
      await new Promise((resolve, reject) => Object.assign(media, { onseeked: resolve, onerror: reject }));
      return media.currentTime;
    }, fraction);
  }
}
