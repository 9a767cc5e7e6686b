import { cpSync } from 'node:fs';
import { crowd, neighbourOf, requestsTo } from '../../../e2e/stores/crowds.ts';
import { KIB } from '../../../e2e/support/index.ts';
import { createKeyedVolume } from '../../../e2e/support/keyed-volume.ts';
import { editVolume, type World } from '../../../e2e/web/support/world.ts';
import { startS3 } from '../../../packages/stores/test/support/hosts.ts';
import { figure } from '../harness/numbers.ts';
import { atMost, type Bench, cell, defineSuite, ratio } from '../harness/suite.ts';
import { GNU_TIME, newVolume, settleDisk, timedFfs } from '../rigs/commands.ts';
import { writeSmallFiles } from '../rigs/data.ts';
import { FLICKR, traffic } from '../rigs/flickr.ts';

const [FEW, MANY] = ['among 100 images', 'among many'];
const FEW_IMAGES = 100;
const [TIME, MEMORY] = ['Folder: open and list, s', 'Folder: peak memory, MiB'];
const [FIRST, AGAIN] = ['Flickr: first opening, calls', 'Flickr: later openings, calls'];
const HOSTS = ['S3', 'Site'];
const openingOf = (host: string) => `${host}: open and list, requests`;
const pollOf = (host: string) => `${host}: idle poll, requests`;
const HOUR = 3_600_000;

type Sizes = { images: number; objects: number; photos: number };

const columns = (many: number) => Object.entries({ [FEW]: FEW_IMAGES, [MANY]: many });
const someFiles = (world: World) => `${writeSmallFiles(world.folder(), 100)}/d0`;

async function onDisk({ world, sizes, record, turns }: Bench<Sizes>): Promise<void> {
  const volume = world.folder();
  const machine = await newVolume(world, volume);
  await machine.ok(['put', volume, someFiles(world), '/files']);
  const stores = columns(sizes.images).map(([column, images]) => {
    const store = world.folder();
    cpSync(volume, store, { recursive: true });
    crowd(store, images);
    return { column, store };
  });
  await settleDisk(volume);
  for (const { column, store } of turns(stores)) {
    const { seconds, peakMib } = await timedFfs(machine, ['ls', store, '/files']);
    record(TIME, column, seconds);
    record(MEMORY, column, peakMib);
  }
}

async function overHttp({ world, sizes, record }: Bench<Sizes>): Promise<void> {
  const [store, site, s3] = [world.folder(), world.folder(), world.own(await startS3())];
  const key = await createKeyedVolume(store);
  const machine = world.box.machine({ ...s3.env, FFS_PASSWORD: key });
  await machine.ok(['put', store, someFiles(world), '/files']);
  const bucket = s3.newStore();
  const ways: [string, (url: string) => string][] = [
    [s3.endpoint, (url) => `${bucket}?endpoint=${url}`],
    [await world.host(site), (url) => url],
  ];
  for (const [column, images] of columns(sizes.objects)) {
    crowd(store, images);
    await machine.ok(['copy', store, bucket]);
    await machine.ok(['publish', store, site]);
    for (const [index, [server, addressAt]] of ways.entries()) {
      const { opening, poll } = await requestsTo(server, addressAt, { key, folder: '/files', env: s3.env });
      record(openingOf(HOSTS[index]), column, opening.length);
      record(pollOf(HOSTS[index]), column, poll.length);
      record(
        `${HOSTS[index]}: idle poll, KiB`,
        column,
        poll.reduce((sum, { bytes }) => sum + bytes, 0) / KIB,
      );
    }
  }
}

async function onFlickr({ world, sizes, record }: Bench<Sizes>): Promise<void> {
  for (const [column, photos] of columns(sizes.photos)) {
    const simulator = await world.simulator();
    const machine = world.box.machine({
      ...simulator.env,
      FFS_PASSWORD: await createKeyedVolume(FLICKR, simulator.env),
    });
    await machine.ok(['put', FLICKR, someFiles(world), '/files']);
    const own = simulator.photos();
    await simulator.seedMany(photos - own.length, Date.now() - HOUR, () => neighbourOf(own[0].title));
    for (const row of [FIRST, AGAIN])
      record(row, column, (await traffic(simulator, () => machine.ok(['ls', FLICKR, '/files']))).apiCalls);
    await editVolume(machine, FLICKR, async (volume) => {
      record(pollOf('Flickr'), column, (await traffic(simulator, () => volume.refresh())).apiCalls);
    });
  }
}

export const manyImages = defineSuite<Sizes>({
  name: 'many-images',
  title: 'Many images',
  needs: [GNU_TIME, 'weed'],
  sizes: { images: 1_000_000, objects: 5000, photos: 20_000 },
  quick: { images: 5000, objects: 200, photos: 2000 },
  method: ({ images, objects, photos }) =>
    `A volume is opened and a folder of 100 files listed, among 100 images and among many: ${figure(images)} in a folder store, ${figure(objects)} on S3 and a published site, and ${figure(photos)} on the Flickr simulator. The others are tiny pictures that are named like another volume's data. The time is that of \`ffs ls\`. All use the recovery key; a password fetches one image more. On Flickr the volume is new, and an older one takes up to two calls more.`,
  targets: [
    atMost('Opening among a million images, time against 100', 1.5, '×', ratio(TIME, MANY, FEW)),
    atMost('Opening among a million images, memory against 100', 1.5, '×', ratio(MEMORY, MANY, FEW)),
    ...HOSTS.map((host) =>
      atMost(
        `${host}, requests to open among many images against 100`,
        1,
        '×',
        ratio(openingOf(host), MANY, FEW),
      ),
    ),
    atMost('Flickr, opening again among 20,000 photos', 3, 'calls', cell(AGAIN, MANY)),
    ...[...HOSTS, 'Flickr'].map((host) =>
      atMost(`${host}, an idle poll`, 1, 'requests', cell(pollOf(host), MANY)),
    ),
  ],
  async run(bench) {
    await onDisk(bench);
    await overHttp(bench);
    await onFlickr(bench);
  },
});
