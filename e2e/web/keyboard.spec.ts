import { expect, test } from './support/test.ts';
import { editVolume } from './support/world.ts';

test('keys work wherever the focus is, and never on the page behind @desktop', async ({
  page,
  drive,
  served,
}) => {
  const { keyboard } = page;
  await drive.unlock(served.url, served.key);
  await drive.open('Photos');
  await page.getByLabel('Select all').click();
  await keyboard.press('Escape');
  await expect(page.getByText('3 selected')).toBeHidden();

  await drive.select('wide.png');
  await drive.button('More actions').click();
  await drive.choose('Select all');
  await keyboard.press('?');
  await expect(drive.dialog).toContainText('Keyboard shortcuts');
  await page.evaluate(() => (document.activeElement as HTMLElement).blur());
  for (const key of ['Delete', 'Backspace', '/', 'Escape']) await keyboard.press(key);
  await expect(drive.dialog).toBeHidden();
  await expect(page.getByText('3 selected')).toBeVisible();
  await keyboard.press('Delete');
  await expect(page.getByText('This folder is empty')).toBeVisible();
  await keyboard.press('Control+z');

  await drive.open('wide.png');
  for (const key of ['Backspace', 'Control+a', '/', 'ArrowLeft', 'F2']) await keyboard.press(key);
  await expect(drive.dialog.getByRole('textbox')).toHaveValue('turned.jpg');
  await keyboard.press('Escape');
  await expect(drive.dialog.getByRole('img', { name: 'turned.jpg' })).toBeVisible();
  await keyboard.press('Escape');
  await expect(page.getByRole('grid')).toBeFocused();
  await expect(page.getByRole('navigation', { name: 'Folders' })).toHaveText('FilesPhotos');
});

test('Ctrl-A while a folder loads selects all of it @desktop', async ({ page, drive, served }) => {
  await editVolume(served.machine, served.store, async (volume) => {
    await volume.mkdir('/Many');
    for (let index = 0; index < 3000; index++) await volume.writeFile(`/Many/${index}`, new Uint8Array());
  });
  await drive.unlock(served.url, served.key);
  await expect(drive.row('Many')).toBeVisible();
  // The key goes down the moment that the first of the rows show.
  await page.evaluate(() => {
    const rows = new MutationObserver(() => {
      if (!document.querySelector('[aria-rowcount="201"]')) return;
      rows.disconnect();
      document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'a', ctrlKey: true, bubbles: true }));
    });
    rows.observe(document.body, { subtree: true, childList: true });
  });
  await drive.open('Many');
  await expect(page.getByText('3,000 selected')).toBeVisible();
});

test('a double click on Download all or on a close button counts once @desktop', async ({
  page,
  drive,
  sample,
}) => {
  await drive.unlock(sample.site, sample.key);
  await drive.open('Documents');
  await drive.button('Download all').dblclick();
  await expect(drive.transfers).toContainText('Downloaded');
  await expect(drive.transfers.getByRole('listitem')).toHaveCount(1);

  await drive.open('main.ts');
  await drive.button('Next').dblclick();
  await expect(drive.dialog).toContainText('two, which is longer');
  await drive.button('Close the preview').dblclick();
  await expect(drive.dialog).toBeHidden();
  await page.keyboard.press('?');
  await drive.button('Close').dblclick();
  await expect(drive.dialog).toBeHidden();
  await expect(page.getByRole('navigation', { name: 'Folders' })).toHaveText('FilesDocuments');
  await expect(page.getByRole('toolbar', { name: 'Selection' })).toBeHidden();
});
