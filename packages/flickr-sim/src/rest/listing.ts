import { showsOriginals } from '../accounts.ts';
import { cleanTag, isMachineTag, isVisibleTo, originalPath, type Photo, SERVER } from '../photo.ts';
import { Refusal } from '../replies.ts';
import type { World } from '../world.ts';
import { type Call, type Method, namedAccount } from './call.ts';

const MAX_PER_PAGE = 500;
const MAX_SEARCH_RESULTS = 4000;

export const secondOf = (photo: Photo): number => Math.floor(photo.time / 1000);

/** The photos as they were `lagMs` ago, newest first. */
export function listed(world: World, lagMs: number, wanted: (photo: Photo) => boolean): Photo[] {
  const then = lagMs > 0 ? world.now() - lagMs : Infinity;
  const { ties } = world.settings;
  return [...world.library.photos.values()]
    .filter((photo) => photo.time <= then && (photo.deletedAt === undefined || photo.deletedAt > then))
    .filter((photo) => world.library.ownerOf(photo).state !== 'closed' && wanted(photo))
    .map((photo, index) => ({
      photo,
      rank: { shuffled: Math.random(), newest: -index, oldest: index }[ties],
    }))
    .sort((a, b) => secondOf(b.photo) - secondOf(a.photo) || a.rank - b.rank)
    .map(({ photo }) => photo);
}

function extrasOf({ world, viewerId, drift }: Call, photo: Photo): Record<string, object | false> {
  const original = showsOriginals(world.library.ownerOf(photo), viewerId);
  return {
    url_o: original && {
      url_o: world.cdnUrl + originalPath(photo),
      height_o: drift(photo.height),
      width_o: drift(photo.width),
    },
    original_format: original && { originalsecret: photo.originalSecret, originalformat: photo.format },
    date_upload: { dateupload: String(secondOf(photo)) },
    last_update: { lastupdate: String(secondOf(photo)) },
    description: { description: { _content: photo.description } },
    tags: { tags: photo.tags.map(cleanTag).join(' ') },
    machine_tags: { machine_tags: photo.tags.filter(isMachineTag).map(cleanTag).join(' ') },
    media: { media: 'photo', media_status: 'ready' },
  };
}

function entryOf(call: Call, photo: Photo): object {
  const extras = extrasOf(call, photo);
  const asked = (call.parameter('extras') ?? '').split(',').map((name) => extras[name.trim()]);
  const { id, userId: owner, secret, title, isPublic } = photo;
  const entry = { id, owner, secret, server: SERVER, farm: 66, title, ispublic: Number(isPublic) };
  return Object.assign({ ...entry, isfriend: 0, isfamily: 0, upgrade_sizes: [] }, ...asked);
}

/** A page past the end repeats the last one. */
function pageOf(call: Call, photos: Photo[], reachable = Infinity): object {
  const whole = (name: string, usual: number) =>
    Math.max(1, Math.floor(Number(call.parameter(name))) || usual);
  const perPage = Math.min(whole('per_page', 100), MAX_PER_PAGE);
  const page = whole('page', 1);
  const shown = photos.slice(0, reachable);
  const start = (Math.min(page, Math.ceil(shown.length / perPage)) - 1) * perPage;
  return {
    photos: {
      page: call.drift(page),
      pages: call.drift(Math.ceil(photos.length / perPage)),
      perpage: call.drift(perPage),
      total: call.drift(photos.length),
      photo: shown.slice(start, start + perPage).map((photo) => entryOf(call, photo)),
    },
  };
}

function isInDates(call: Call, photo: Photo): boolean {
  const from = Number(call.parameter('min_upload_date') ?? -Infinity);
  const to = Number(call.parameter('max_upload_date') ?? Infinity);
  return secondOf(photo) >= from && secondOf(photo) <= to;
}

/** `content_types` counts from 0, and an upload's `content_type` from 1. */
function isOfListedType({ world, parameter, viewerId }: Call, photo: Photo): boolean {
  const { listOthers } = world.settings;
  const asked = parameter('content_types')?.split(',').map(Number);
  const heeds = listOthers !== 'never' && (listOthers !== 'owner' || viewerId === photo.userId);
  if (asked && heeds) return asked.includes(photo.contentType - 1);
  return listOthers === 'always' || photo.contentType === 1;
}

function matchesWords(call: Call, photo: Photo): boolean {
  const has = (tag: string) => photo.tags.map(cleanTag).includes(cleanTag(tag));
  const tags = (call.parameter('tags') ?? call.parameter('machine_tags'))?.split(',');
  const tagged = !tags || (call.parameter('tag_mode') === 'all' ? tags.every(has) : tags.some(has));
  const text = `${photo.title} ${photo.description}`.toLowerCase();
  return tagged && text.includes(call.parameter('text')?.toLowerCase() ?? '');
}

function getPhotos(call: Call): object {
  if (!call.parameter('user_id')) throw new Refusal(1, 'Required arguments missing');
  const { id } = namedAccount(call, { unknown: 2, closed: 5 });
  const safetyLimit = Number(call.parameter('safe_search') ?? (call.world.settings.listUnsafe ? 3 : 1));
  const wanted = (photo: Photo) =>
    photo.userId === id &&
    photo.safetyLevel <= safetyLimit &&
    isVisibleTo(photo, call.viewerId) &&
    isInDates(call, photo) &&
    isOfListedType(call, photo);
  return pageOf(call, listed(call.world, call.world.settings.listingLagMs, wanted));
}

function getPublicPhotos(call: Call): object {
  const { id } = namedAccount(call, { unknown: 1, closed: 1 });
  const wanted = (photo: Photo) =>
    photo.userId === id && isVisibleTo(photo, undefined) && isOfListedType(call, photo);
  return pageOf(call, listed(call.world, call.world.settings.listingLagMs, wanted));
}

function search(call: Call): object {
  if (!['user_id', 'tags', 'machine_tags', 'text'].some(call.parameter)) {
    throw new Refusal(3, 'Parameterless searches have been disabled');
  }
  const account = call.parameter('user_id') ? namedAccount(call, { unknown: 2, closed: 5 }) : undefined;
  const wanted = (photo: Photo) =>
    (!account || photo.userId === account.id) &&
    isVisibleTo(photo, call.viewerId) &&
    (!photo.hidden || photo.userId === call.viewerId) &&
    isInDates(call, photo) &&
    matchesWords(call, photo);
  const { listingLagMs, searchLagMs } = call.world.settings;
  return pageOf(call, listed(call.world, listingLagMs + searchLagMs, wanted), MAX_SEARCH_RESULTS);
}

export const LISTING_METHODS: Record<string, Method> = {
  'flickr.people.getPhotos': { run: getPhotos },
  'flickr.people.getPublicPhotos': { run: getPublicPhotos },
  'flickr.photos.search': { run: search },
};
