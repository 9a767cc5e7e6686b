import type { Request, Response } from 'express';
import { parametersOf } from './oauth/signature.ts';
import { cleanTag, isVisibleTo, type Photo, thumbnailPath } from './photo.ts';
import { escapeXml, jsonp } from './replies.ts';
import { listed } from './rest/listing.ts';
import type { World } from './world.ts';

const FEED_LENGTH = 20;

function itemOf(world: World, photo: Photo): object {
  const owner = world.library.ownerOf(photo);
  const published = new Date(photo.time).toISOString();
  return {
    title: photo.title,
    link: `${world.url}/photos/${owner.alias}/${photo.id}/`,
    media: { m: world.cdnUrl + thumbnailPath(photo) },
    date_taken: published,
    description: `<p>${escapeXml(photo.description)}</p>`,
    published,
    author: owner.username,
    author_id: owner.id,
    tags: photo.tags.map(cleanTag).join(' '),
  };
}

/** The feed that needs no key: recent public photos, with nothing that leads to an original. */
export function sendFeed(world: World, request: Request, response: Response): void {
  const parameters = parametersOf(request);
  const tags = parameters.get('tags')?.split(',').map(cleanTag) ?? [];
  const wanted = (photo: Photo) =>
    photo.userId === (parameters.get('id') ?? photo.userId) &&
    isVisibleTo(photo, undefined) &&
    tags.every((tag) => photo.tags.map(cleanTag).includes(tag));
  const photos = listed(world, world.settings.listingLagMs, wanted).slice(0, FEED_LENGTH);
  const feed = { title: 'Uploads', items: photos.map((photo) => itemOf(world, photo)) };
  const [type, body] = jsonp('jsonFlickrFeed', feed, parameters);
  response.type(type).send(body);
}
