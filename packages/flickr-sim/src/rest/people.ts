import type { Account } from '../accounts.ts';
import { isVisibleTo } from '../photo.ts';
import { Refusal } from '../replies.ts';
import { type Call, type Method, namedAccount } from './call.ts';

const viewer = ({ world, viewerId = '' }: Call) => world.library.ownerOf({ userId: viewerId });
const userOf = ({ id, username }: Account) => ({ id, username: { _content: username } });
const isPro = (account: Account) => Number(account.state !== 'free');

function findAccount(call: Call, matches: (account: Account) => boolean): Account {
  const account = [...call.world.library.accounts.values()].find(matches);
  if (!account || account.state === 'closed') throw new Refusal(1, 'User not found');
  return account;
}

function getInfo(call: Call): object {
  const account = namedAccount(call, { unknown: 1, closed: 5 });
  const photos = call.world.library.photosOf(account.id).filter((photo) => isVisibleTo(photo, call.viewerId));
  return {
    person: {
      ...userOf(account),
      nsid: account.id,
      ispro: call.drift(isPro(account)),
      path_alias: account.alias,
      photosurl: { _content: `${call.world.url}/photos/${account.alias}/` },
      photos: { count: { _content: call.drift(photos.length) } },
    },
  };
}

function findByUsername(call: Call): object {
  const account = findAccount(call, ({ username }) => username === call.parameter('username'));
  return { user: { ...userOf(account), nsid: account.id } };
}

function lookupUser(call: Call): object {
  const name = /\/(?:photos|people)\/([^/?#]+)/.exec(call.parameter('url') ?? '')?.[1].replace('%40', '@');
  return { user: userOf(findAccount(call, ({ id, alias }) => name === id || name === alias)) };
}

function getUploadStatus(call: Call): object {
  const max = call.world.settings.maxPhotoBytes;
  return {
    user: {
      ...userOf(viewer(call)),
      ispro: isPro(viewer(call)),
      bandwidth: { maxbytes: 0, usedbytes: 0, remainingbytes: 0, unlimited: 1 },
      filesize: { max, maxbytes: max, maxkb: Math.floor(max / 2 ** 10), maxmb: Math.floor(max / 2 ** 20) },
    },
  };
}

function getLimits(call: Call): object {
  const photos = { maxdisplaypx: call.drift(1024), maxupload: call.drift(call.world.settings.maxPhotoBytes) };
  return { person: { nsid: viewer(call).id, photos } };
}

export const PEOPLE_METHODS: Record<string, Method> = {
  'flickr.people.getInfo': { run: getInfo },
  'flickr.people.findByUsername': { run: findByUsername },
  'flickr.urls.lookupUser': { run: lookupUser },
  'flickr.people.getUploadStatus': { needs: 'read', run: getUploadStatus },
  'flickr.people.getLimits': { needs: 'read', run: getLimits },
  'flickr.test.login': { needs: 'read', run: (call) => ({ user: userOf(viewer(call)) }) },
};
