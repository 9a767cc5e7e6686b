import { MIB, PASSWORD } from '../../../e2e/support/index.ts';
import { figure } from '../harness/numbers.ts';
import { atMost, cell, defineSuite } from '../harness/suite.ts';
import { BROWSER, publishedVolume, visit } from '../rigs/browser.ts';
import { FILES_PER_FOLDER, fillVolume } from '../rigs/data.ts';

const LISTING = 'From the key to the listing, s';

/** Runs in the page. It notes when each stage first shows, by the page's own clock. */
function watchStages(): Promise<{ deriving: number; opening: number; listed: number }> {
  const times = { deriving: Number.NaN, opening: Number.NaN };
  return new Promise((resolve) => {
    new MutationObserver(() => {
      const [text, now] = [document.body.textContent ?? '', performance.now()];
      if (text.includes('Deriving the key')) times.deriving ||= now;
      if (text.includes('Opening…')) times.opening ||= now;
      if (document.querySelector('.row .cell-name .name')) {
        requestAnimationFrame(() => resolve({ ...times, listed: performance.now() }));
      }
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
  });
}

export const firstListing = defineSuite({
  name: 'first-listing',
  title: 'Browser: the first listing',
  needs: ['chromium'],
  sizes: { files: 100_000 },
  quick: { files: 10_000 },
  method: ({ files }) =>
    `The password opens a volume of ${figure(files)} files of 1 KiB, ${figure(FILES_PER_FOLDER)} to a folder, with \`Range\` ignored. The clock runs from the end of the key derivation to the frame that shows the root's rows.`,
  targets: [atMost('Browser, first listing of 100,000 files', 0.5, 's', cell(LISTING, BROWSER))],
  async run({ world, sizes, record, turns }) {
    const { simulator, site } = await publishedVolume(world, {}, (volume) =>
      fillVolume(volume, sizes.files, 1024),
    );
    for (const column of turns([BROWSER])) {
      await visit(async (drive) => {
        simulator.resetStats();
        await drive.page.goto(site);
        const [{ deriving, opening, listed }] = await Promise.all([
          drive.page.evaluate(watchStages),
          drive.submitPassword(PASSWORD),
        ]);
        record('Key derivation, s', column, (opening - deriving) / 1000);
        record(LISTING, column, (listed - opening) / 1000);
        record('Images fetched', column, simulator.stats().downloads);
        record('Fetched, MiB', column, simulator.stats().bytesDown / MIB);
      });
    }
  },
});
