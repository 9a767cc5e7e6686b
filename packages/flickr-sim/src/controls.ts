import { rm, writeFile } from 'node:fs/promises';
import { ACCOUNT_STATES, type Account, type AccountState, API_KEY, API_SECRET } from './accounts.ts';
import { checkFault, type Fault } from './faults.ts';
import { DEFAULT_DETAILS, originalPath, type Photo, type PhotoDetails } from './photo.ts';
import { plainPng, recognise } from './pictures.ts';
import { BadControl, checkChoice, checkNumber, checkSettings, type Settings } from './settings.ts';
import { type World, zeroCounters } from './world.ts';

export interface SignedInAccount {
  userId: string;
  username: string;
  /** The name in its photostream's URL. */
  alias: string;
  /** Variables that point `flickr:` at this account. */
  env: Record<`FFS_FLICKR_${'URL' | 'API_KEY' | 'API_SECRET' | 'TOKEN' | 'TOKEN_SECRET' | 'USER'}`, string>;
}

export interface Seed extends Partial<PhotoDetails> {
  /** A PNG, JPEG or GIF. A small plain picture by default. */
  bytes?: Uint8Array;
  id?: string;
  /** The upload time in milliseconds. Now by default. */
  time?: number;
  userId?: string;
}

export type StoredPhoto = Photo & { url: string };
export type Stats = ReturnType<typeof zeroCounters> & { photos: number; storedBytes: number };

const PLAIN_PHOTO = plainPng(64, 48);

/** What tests may do to the simulator. Where no account is named, the first is meant. */
export class Controls {
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
  }

  stats(): Stats {
    const photos = this.#world.library.photosOf();
    const storedBytes = photos.reduce((sum, photo) => sum + photo.bytes, 0);
    return { ...this.#world.counters, photos: photos.length, storedBytes };
  }

  resetStats(): void {
    this.#world.counters = zeroCounters();
  }

  /** Changes some switches, and gives them all. */
  configure(settings: Partial<Settings>): Settings {
    return { ...Object.assign(this.#world.settings, checkSettings(settings)) };
  }

  addFault(fault: Fault): void {
    this.#world.faults.add(checkFault(fault));
  }

  clearFaults(): void {
    this.#world.faults.clear();
  }

  addAccount(state: AccountState = 'pro'): SignedInAccount {
    return this.signIn(this.#world.library.addAccount(checkChoice('state', state, ACCOUNT_STATES)).id);
  }

  setAccount(state: AccountState, userId?: string): void {
    const account = { ...this.#account(userId), state: checkChoice('state', state, ACCOUNT_STATES) };
    this.#world.library.save({ account });
  }

  /** Issues a token that may delete. */
  signIn(userId?: string): SignedInAccount {
    const { id, username, alias } = this.#account(userId);
    const { token, secret } = this.#world.library.addToken(id, 'delete');
    const env = {
      FFS_FLICKR_URL: this.#world.url,
      FFS_FLICKR_API_KEY: API_KEY,
      FFS_FLICKR_API_SECRET: API_SECRET,
      FFS_FLICKR_TOKEN: token,
      FFS_FLICKR_TOKEN_SECRET: secret,
      FFS_FLICKR_USER: id,
    };
    return { userId: id, username, alias, env };
  }

  /** Adds a photo as if it had been uploaded on Flickr's site. No counter moves. */
  async seed({ bytes = PLAIN_PHOTO, id, time, userId, ...details }: Seed = {}): Promise<StoredPhoto> {
    const { library } = this.#world;
    const owner = { userId: this.#account(userId).id, time: checkNumber('time', time ?? this.#world.now()) };
    const file = library.newFile();
    await writeFile(file, bytes);
    const picture = await recognise(file);
    if (!picture) {
      await rm(file);
      throw new BadControl('A photo must be a PNG, JPEG or GIF.');
    }
    const original = { ...picture, file, bytes: bytes.length };
    return this.#withUrl(library.addPhoto({ ...DEFAULT_DETAILS, ...details, ...original, ...owner }, id));
  }

  /** Adds many photos quickly, a second apart and up to `time`. They share one file, so delete none of them. */
  async seedMany(count: number, time: number, titleOf = (index: number) => `Photo ${index}`): Promise<void> {
    if (count === 0) return;
    const { url: _, ...first } = await this.seed({ time, title: titleOf(0) });
    for (let index = 1; index < count; index++)
      this.#world.library.addPhoto({ ...first, title: titleOf(index), time: time - index * 1000 });
  }

  /** An account's photos, oldest first, whatever its listings show. */
  photos(userId?: string): StoredPhoto[] {
    return this.#world.library.photosOf(this.#account(userId).id).map((photo) => this.#withUrl(photo));
  }

  /** Deletes a photo as Flickr's staff would. No counter moves. */
  async removePhoto(id: string): Promise<void> {
    const photo = this.#world.library.livePhoto(id);
    if (!photo) throw new BadControl(`There is no photo ${id}.`);
    await this.#world.deletePhoto(photo);
  }

  #withUrl(photo: Photo): StoredPhoto {
    return { ...photo, url: this.#world.cdnUrl + originalPath(photo) };
  }

  #account(userId: string | undefined): Account {
    const { accounts } = this.#world.library;
    const [firstId] = accounts.keys();
    const account = accounts.get(userId ?? firstId);
    if (!account) throw new BadControl(`There is no account ${userId}.`);
    return account;
  }
}
