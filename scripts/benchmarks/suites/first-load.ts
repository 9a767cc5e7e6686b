import { gzipSync } from 'node:zlib';
import { PASSWORD } from '../../../e2e/support/index.ts';
import { startHttp } from '../../../packages/stores/test/support/hosts.ts';
import { cell, defineSuite, under } from '../harness/suite.ts';
import { BROWSER, publishedVolume, visit } from '../rigs/browser.ts';

const LISTED = 'Up to the first listing, KB';

export const firstLoad = defineSuite({
  name: 'first-load',
  title: 'Browser: the first load',
  needs: ['chromium'],
  sizes: {},
  quick: {},
  method: () => "The gzipped size of every file that a first visit asks of the app's host, workers included.",
  targets: [under('Browser, first load, gzipped', 300, 'KB', cell(LISTED, BROWSER))],
  async run({ world, record, turns }) {
    const { site } = await publishedVolume(world, {}, (volume) => volume.mkdir('/Documents'));
    const gzipped = new Map<string, number>();
    const counter = await startHttp(async ({ url = '/' }, response) => {
      const answer = await fetch(new URL(site).origin + url);
      const body = Buffer.from(await answer.arrayBuffer());
      gzipped.set(url, gzipSync(body).length);
      response
        .writeHead(answer.status, { 'Content-Type': answer.headers.get('Content-Type') ?? '' })
        .end(body);
    });
    world.own(counter);
    const kilobytes = () => [...gzipped.values()].reduce((sum, bytes) => sum + bytes, 0) / 1000;
    for (const column of turns([BROWSER])) {
      gzipped.clear();
      await visit(async (drive) => {
        await drive.page.goto(counter.url + new URL(site).pathname, { waitUntil: 'networkidle' });
        await drive.button('Unlock').waitFor();
        record('Up to the password prompt, KB', column, kilobytes());
        await drive.submitPassword(PASSWORD);
        await drive.row('Documents').waitFor();
        record(LISTED, column, kilobytes());
      });
    }
  },
});
