import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Account,
  type AccountState,
  newAccount,
  newTokenPair,
  type Permission,
  type Token,
} from './accounts.ts';
import { newSecrets, type Original, originalPath, type Photo, type PhotoDetails } from './photo.ts';

type Entry = { account: Account } | { token: Token } | { photo: Photo };

const FIRST_PHOTO_ID = 54_000_000_001;

/** Accounts, tokens and photos. Every change is a line in a log, so that a restart finds them again. */
export class Library {
  readonly accounts = new Map<string, Account>();
  readonly tokens = new Map<string, Token>();
  /** In order of arrival. Deleted photos stay, because listings may lag. */
  readonly photos = new Map<string, Photo>();
  /** Every path that an original ever had, with the photo as it last was under that path. */
  readonly originals = new Map<string, Photo>();
  readonly #log: string;
  readonly #files: string;

  constructor(directory: string) {
    this.#log = join(directory, 'library.jsonl');
    this.#files = join(directory, 'photos');
    mkdirSync(this.#files, { recursive: true });
    if (!existsSync(this.#log)) return;
    for (const line of readFileSync(this.#log, 'utf8').split('\n')) if (line) this.#apply(JSON.parse(line));
  }

  save(entry: Entry): void {
    appendFileSync(this.#log, `${JSON.stringify(entry)}\n`);
    this.#apply(entry);
  }

  #apply(entry: Entry): void {
    if ('account' in entry) this.accounts.set(entry.account.id, entry.account);
    else if ('token' in entry) this.tokens.set(entry.token.token, entry.token);
    else {
      this.photos.set(entry.photo.id, entry.photo);
      this.originals.set(originalPath(entry.photo), entry.photo);
    }
  }

  addAccount(state: AccountState): Account {
    const account = newAccount(this.accounts.size + 1, state);
    this.save({ account });
    return account;
  }

  addToken(userId: string, permission: Permission): Token {
    const token = { ...newTokenPair(), userId, permission };
    this.save({ token });
    return token;
  }

  addPhoto(fields: PhotoDetails & Original & { userId: string; time: number }, id = this.#freeId()): Photo {
    const photo = { ...fields, ...newSecrets(), id };
    this.save({ photo });
    return photo;
  }

  #freeId(): string {
    let id = FIRST_PHOTO_ID + this.photos.size;
    while (this.photos.has(String(id))) id++;
    return String(id);
  }

  newFile(): string {
    return join(this.#files, randomUUID());
  }

  ownerOf({ userId }: { userId: string }): Account {
    const account = this.accounts.get(userId);
    if (!account) throw new Error(`The library has no account ${userId}.`);
    return account;
  }

  /** The photo, unless it or its account is gone. */
  livePhoto(id: string | undefined): Photo | undefined {
    const photo = this.photos.get(id ?? '');
    return photo && photo.deletedAt === undefined && this.ownerOf(photo).state !== 'closed'
      ? photo
      : undefined;
  }

  /** Photos that are not deleted: one account's, or everybody's. */
  photosOf(userId?: string): Photo[] {
    return [...this.photos.values()].filter(
      (photo) => photo.deletedAt === undefined && (userId === undefined || photo.userId === userId),
    );
  }
}
