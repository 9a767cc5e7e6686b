import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describeTree, PASSWORD, REPOSITORY, writeSeededFile } from '../support/index.ts';
import { expect, hashOf, test, unzipped } from './support/test.ts';

const PACKAGES = join(REPOSITORY, 'node_modules/.pnpm');

/** Copies installed packages, in the order of their names, until there are 5,000 files. */
function copyPackages(target: string): void {
  let files = 0;
  for (const name of readdirSync(PACKAGES).filter((name) => /^[a-z].*@/.test(name))) {
    cpSync(join(PACKAGES, name), join(target, name), { recursive: true, verbatimSymlinks: true });
    files += readdirSync(join(target, name), { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    ).length;
    if (files >= 5000) return;
  }
  throw new Error(`Only ${files} files are installed.`);
}

test('a real tree and a 300 MB file go through Flickr into the browser @long', async ({
  context,
  drive,
  world,
}) => {
  const local = world.folder();
  copyPackages(join(local, 'tree/packages'));
  writeSeededFile(join(local, 'large.bin'), 'large', 300_000_000);
  const [tree, largeHash] = [describeTree(join(local, 'tree')), await hashOf(join(local, 'large.bin'))];
  const { simulator, machine, key } = await world.flickr(local);
  const published = world.folder();
  await machine.ok(['publish', 'flickr:', published]);
  const site = await world.host(published);

  const requests: { url: string; sent: string }[] = [];
  const statuses = new Set<number>();
  context.on('request', (request) => {
    const url = request.url();
    if (!url.startsWith('blob:'))
      requests.push({ url, sent: JSON.stringify([url, request.headers(), request.postData()]) });
  });
  context.on(
    'response',
    (response) => response.url().startsWith(simulator.cdnUrl) && statuses.add(response.status()),
  );

  for (const range of [false, true]) {
    simulator.configure({ range });
    // A reload would return to the folder that was open.
    await drive.page.goto('about:blank');
    await drive.unlock(site, PASSWORD);
    expect(await hashOf(await drive.download('large.bin'))).toBe(largeHash);
    await drive.open('tree');
    expect(await unzipped(world, await drive.download('packages'))).toEqual(tree);
    await drive.finishTransfers();
    expect(statuses.has(206)).toBe(range);
  }

  const origins = (urls: string[]) => new Set(urls.map((url) => new URL(url).origin));
  expect(origins(requests.map(({ url }) => url))).toEqual(origins([site, simulator.url, simulator.cdnUrl]));
  const secrets = [...PASSWORD.split(' '), key, key.replaceAll('-', ''), 'large.bin'];
  const encodings = secrets.flatMap((secret) => [secret, Buffer.from(secret).toString('hex')]);
  encodings.push(Buffer.from(PASSWORD).toString('base64url'));
  expect(requests.filter(({ sent }) => encodings.some((secret) => sent.includes(secret)))).toEqual([]);
  // Beyond that, Flickr is only ever sent these parameters, so there is no room for a derived key either.
  const parameters = requests.flatMap(({ url }) => [...new URL(url).searchParams.keys()]);
  const allowed = [
    'method',
    'api_key',
    'format',
    'nojsoncallback',
    'user_id',
    'photo_id',
    'extras',
    'page',
    'per_page',
    'min_upload_date',
    'content_types',
  ];
  expect(parameters.filter((name) => !allowed.includes(name))).toEqual([]);
});
