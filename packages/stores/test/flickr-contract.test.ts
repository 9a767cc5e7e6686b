import { type Simulator, startSimulator } from '@ffs/flickr-sim';
import { afterAll, beforeAll, describe } from 'vitest';
import { openPublicFlickrStore } from '../src/flickr/browser.ts';
import { openBare } from './flickr-support.ts';
import { storeContract } from './support/index.ts';

describe.each([
  { range: false, gone: '404', numbers: 'strings', listOthers: 'asked' },
  { range: true, gone: 'placeholder', numbers: 'numbers' },
] as const)('with %o', (settings) => {
  let sim: Simulator;
  beforeAll(async () => {
    sim = await startSimulator(settings);
  });
  afterAll(() => sim.close());

  const newAccount = () => openBare('flickr:', sim.addAccount().env);

  storeContract('Flickr, signed in', newAccount, { listsEverything: true });
  storeContract('Flickr, as a visitor', newAccount, {
    listsEverything: true,
    reader: (writer) => openBare(writer.address.replace('as:', ''), sim.env),
  });
  storeContract('Flickr, through fetch', newAccount, {
    listsEverything: true,
    reader: ({ address }) => openPublicFlickrStore({ address, apiKey: sim.apiKey, flickrUrl: sim.url }),
  });
});
