import { readFile } from 'node:fs/promises';
import { parse } from 'node:path';
import type { Account } from '../accounts.ts';
import { newSecrets, type Original, type Photo, parseTags } from '../photo.ts';
import { recognise } from '../pictures.ts';
import { Refusal } from '../replies.ts';
import type { World } from '../world.ts';
import type { Form } from './form.ts';

const FREE_ITEMS = 1000;
const WIDEST_RATIO = 31.25;

export interface Submission {
  world: World;
  account: Account;
  parameters: URLSearchParams;
  photo: Form['photo'];
}

export class Duplicate extends Refusal {
  readonly photoId: string;

  constructor(photoId: string) {
    super(9, 'Duplicate photo');
    this.photoId = photoId;
  }
}

async function acceptedOriginal({ world, photo }: Submission): Promise<Original> {
  if (!photo) throw new Refusal(2, 'No photo specified');
  if (photo.bytes === 0) throw new Refusal(4, 'Filesize was zero');
  if (photo.bytes > world.settings.maxPhotoBytes) throw new Refusal(8, 'Filesize was too large');
  const picture = await recognise(photo.file);
  if (!picture || picture.width > WIDEST_RATIO * picture.height) {
    throw new Refusal(5, 'Filetype was not recognised');
  }
  return { ...picture, file: photo.file, bytes: photo.bytes };
}

async function refuseDuplicate(original: Original, photos: Photo[]): Promise<void> {
  const bytes = await readFile(original.file);
  for (const photo of photos) {
    if (photo.bytes === original.bytes && bytes.equals(await readFile(photo.file)))
      throw new Duplicate(photo.id);
  }
}

export async function upload(submission: Submission): Promise<Photo> {
  const { world, account, parameters } = submission;
  const original = await acceptedOriginal(submission);
  if (account.state === 'free' && world.library.photosOf(account.id).length >= FREE_ITEMS) {
    throw new Refusal(6, 'User exceeded upload limit');
  }
  if (['1', '2'].includes(parameters.get('dedup_check') ?? '')) {
    await refuseDuplicate(original, world.library.photosOf(account.id));
  }
  return world.library.addPhoto({
    ...original,
    userId: account.id,
    time: world.now(),
    title: parameters.get('title') ?? parse(submission.photo?.name ?? '').name,
    description: parameters.get('description') ?? '',
    tags: parseTags(parameters.get('tags') ?? ''),
    isPublic: parameters.get('is_public') !== '0',
    hidden: parameters.get('hidden') === '2',
    safetyLevel: Number(parameters.get('safety_level') ?? 1),
    contentType: Number(parameters.get('content_type') ?? 1),
  });
}

export async function replace(submission: Submission): Promise<Photo> {
  const { world, account, parameters } = submission;
  if (account.state === 'free') throw new Refusal(1, 'Not a pro account');
  const original = await acceptedOriginal(submission);
  const old = world.library.livePhoto(parameters.get('photo_id') ?? '');
  if (old?.userId !== account.id) throw new Refusal(7, 'Photo not found');
  const photo = { ...old, ...original, ...newSecrets() };
  world.library.save({ photo });
  await world.discardFile(old);
  return photo;
}
