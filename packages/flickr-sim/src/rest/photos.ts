import { showsOriginals } from '../accounts.ts';
import {
  cleanTag,
  isMachineTag,
  isVisibleTo,
  newSecrets,
  originalPath,
  type Photo,
  SERVER,
  thumbnailPath,
} from '../photo.ts';
import { Refusal } from '../replies.ts';
import type { Call, Method } from './call.ts';
import { secondOf } from './listing.ts';

/** A photo that the caller may not see is refused exactly like one that does not exist. */
function namedPhoto(call: Call, allowed: (photo: Photo) => boolean): Photo {
  const id = call.parameter('photo_id');
  const photo = call.world.library.livePhoto(id);
  if (!photo || !allowed(photo)) throw new Refusal(1, `Photo "${id}" not found (invalid ID)`);
  return photo;
}

const ownPhoto = (call: Call) => namedPhoto(call, (photo) => photo.userId === call.viewerId);

function getInfo(call: Call): object {
  const photo = namedPhoto(
    call,
    (each) => isVisibleTo(each, call.viewerId) || each.secret === call.parameter('secret'),
  );
  const owner = call.world.library.ownerOf(photo);
  const original = showsOriginals(owner, call.viewerId);
  const posted = String(secondOf(photo));
  const tag = photo.tags.map((raw, index) => ({
    id: `${photo.id}-${index}`,
    author: owner.id,
    raw,
    _content: cleanTag(raw),
    machine_tag: Number(isMachineTag(raw)),
  }));
  return {
    photo: {
      id: photo.id,
      secret: photo.secret,
      server: SERVER,
      farm: 66,
      dateuploaded: posted,
      safety_level: call.drift(photo.safetyLevel - 1),
      views: call.drift(0),
      ...(original && { originalsecret: photo.originalSecret, originalformat: photo.format }),
      owner: { nsid: owner.id, username: owner.username },
      title: { _content: photo.title },
      description: { _content: photo.description },
      visibility: { ispublic: Number(photo.isPublic), isfriend: 0, isfamily: 0 },
      dates: { posted, lastupdate: posted },
      usage: { candownload: Number(original) },
      tags: { tag },
      media: 'photo',
    },
  };
}

function getSizes(call: Call): object {
  const { world, viewerId, drift } = call;
  const photo = namedPhoto(call, (each) => isVisibleTo(each, viewerId));
  const owner = world.library.ownerOf(photo);
  const sizeOf = (label: string, path: string, scale: number) => ({
    label,
    width: drift(Math.ceil(photo.width * scale)),
    height: drift(Math.ceil(photo.height * scale)),
    source: world.cdnUrl + path,
    url: `${world.url}/photos/${owner.alias}/${photo.id}/sizes/`,
    media: 'photo',
  });
  const original = showsOriginals(owner, viewerId);
  const size = [sizeOf('Small', thumbnailPath(photo), 240 / Math.max(photo.width, photo.height))];
  if (original) size.push(sizeOf('Original', originalPath(photo), 1));
  return { sizes: { canblog: 0, canprint: 0, candownload: Number(original), size } };
}

async function remove(call: Call): Promise<object> {
  await call.world.deletePhoto(ownPhoto(call));
  call.world.counters.deletes++;
  return {};
}

function setMeta(call: Call): object {
  const old = ownPhoto(call);
  const [title, description] = [call.parameter('title'), call.parameter('description')];
  if (title === undefined && description === undefined) throw new Refusal(2, 'No title or description');
  const photo = { ...old, title: title ?? old.title, description: description ?? old.description };
  call.world.library.save({ photo });
  return { photo: { title: { _content: photo.title }, description: { _content: photo.description } } };
}

function setPerms(call: Call): object {
  const old = ownPhoto(call);
  const isPublic = call.parameter('is_public') === '1';
  const photo = { ...old, isPublic, ...(old.isPublic && !isPublic && newSecrets()) };
  call.world.library.save({ photo });
  return { photoid: { _content: photo.id, secret: photo.secret, originalsecret: photo.originalSecret } };
}

function checkTickets({ world, parameter }: Call): object {
  const ticket = (parameter('tickets') ?? '').split(',').map((id) => {
    const found = world.tickets.get(id);
    if (!found) return { id, invalid: 1 };
    if (world.now() < found.time + world.settings.ticketDelayMs) return { id, complete: 0 };
    return found.photoId ? { id, complete: 1, photoid: found.photoId } : { id, complete: 2 };
  });
  return { uploader: { ticket } };
}

export const PHOTO_METHODS: Record<string, Method> = {
  'flickr.photos.getInfo': { run: getInfo },
  'flickr.photos.getSizes': { run: getSizes },
  'flickr.photos.delete': { needs: 'delete', run: remove },
  'flickr.photos.setMeta': { needs: 'write', run: setMeta },
  'flickr.photos.setPerms': { needs: 'write', run: setPerms },
  'flickr.photos.upload.checkTickets': { run: checkTickets },
};
