import { mkdir, readFile, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { landscapes } from './landscapes.ts';
import { chimes, pdf } from './media.ts';

const DAY_MS = 86_400_000;

const WELCOME = `# Welcome to FFS

Everything here is stored as PNG images in a simulated Flickr account, and is decrypted in this tab.
The host never sees a name, a folder or your password.

## Things to try

1. Open **Photos** as a gallery, and step through the pictures.
2. Drop a file or a folder on the window.
3. Look at the earlier version of **Documents/Packing list.md**, and restore it.
4. Share a folder, and open the link in a private window.
5. Open the images view, to see what the host sees.

The demo is thrown away when you stop it. For a volume that stays, run \`scripts/start\`.
`;

const PACKING_LIST = `# Packing list

| What | How many |
| --- | --- |
| Wool socks | 3 pairs |
| Rain jacket | 1 |
| Map and compass | 1 |
`;

const ROUTE = [
  'Day 1    From the station to the lake hut, 14 km',
  'Day 2    Over the pass to the glacier, 11 km',
  'Day 3    Along the ridge, if the weather holds, 17 km',
  'Day 4    Down through the canyon, and home, 9 km',
];

async function sampleFiles(): Promise<[string, string | Uint8Array][]> {
  const ownSource = (name: string) => readFile(join(import.meta.dirname, name));
  return [
    ['Welcome.md', WELCOME],
    ...(await landscapes()).map(([name, jpeg]): [string, Uint8Array] => [`Photos/${name}`, jpeg]),
    ['Documents/Packing list.md', PACKING_LIST],
    ['Documents/Route.pdf', pdf('Four days in the mountains', ROUTE)],
    ['Documents/Budget.csv', 'item,euros\nTrain,64\nHuts,135\nFood,80\n'],
    ['Music/Chimes.wav', chimes([3, 7, 10, 15, 12, 10, 7, 10, 5, 7, 3])],
    ['Code/landscapes.ts', await ownSource('landscapes.ts')],
    ['Code/media.ts', await ownSource('media.ts')],
  ];
}

/** Fills a folder with files that show off each of the app's previews. */
export async function writeSample(folder: string): Promise<void> {
  for (const [index, [name, content]] of (await sampleFiles()).entries()) {
    const path = join(folder, name);
    const time = new Date(Date.now() - index * 2.3 * DAY_MS);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content);
    await utimes(path, time, time);
  }
}

/** Edits one file of the sample, so that it has a history. */
export function reviseSample(folder: string): Promise<void> {
  return writeFile(join(folder, 'Documents/Packing list.md'), `${PACKING_LIST}| Chocolate | 4 bars |\n`);
}
