import type { StoredImage } from '../api/store.ts';
import type { ShareInfo, ShareOptions, Shares } from '../api/volume.ts';
import { ignore } from '../async.ts';
import { ROOT_PREFIXES } from '../commits/named-roots.ts';
import type { State } from '../commits/state.ts';
import { requireValidText } from '../crypto/passwords.ts';
import type { Engine } from '../engine/engine.ts';
import { FfsError, refusal, throwIfCancelled } from '../errors.ts';
import { pathOf, splitPath } from '../paths.ts';
import { KEY_BYTES } from '../platform/parameters.ts';
import { cutShare } from './cut.ts';
import { deleteImages, deleteRevokedImages, publishShare, sharesOf } from './publish.ts';
import { infoOf, revokeShare, type Share, sharesIn } from './records.ts';
import { signerOf } from './share-image.ts';
import { imagesOfShare, mappedByShare } from './share-uploads.ts';
import { ShareToken } from './token.ts';

const SHOWS_HIDDEN_BYTES =
  'Whoever has this link can dig out bytes that have been written over in some files. A share that does not ' +
  'follow hides them.';

export class NativeShares implements Shares {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  async create(path: string, options: ShareOptions = {}): Promise<ShareInfo> {
    const engine = this.#engine;
    const { platform, keyring } = engine.environment;
    const { follow = false, password, exclude = [], redact = [], signal } = options;
    if (password !== undefined) requireValidText(password);
    const names = splitPath(path);
    if (follow && (options.only || exclude.length + redact.length > 0)) {
      throw new FfsError(
        'usage',
        'Only a frozen share can exclude or redact, since a later change could bring it back.',
      );
    }
    const key = platform.randomBytes(KEY_BYTES);
    const token = ShareToken.of(key, (await signerOf(keyring, key)).publicKey, password !== undefined);
    const share = {
      path: pathOf(names),
      follow,
      token: token.bytes,
      contentKey: await token.contentKey(platform, password),
    };
    await options.onMade?.(token.id);
    await engine.change('share', async (draft) => {
      if (draft.state.settings.rekeyNonce)
        throw new FfsError('EBUSY', 'A rekey has not finished, and would end the share.', {
          next: 'finish-rekey',
        });
      const top = await cutShare(draft.context, draft.state, names, options);
      if (!top) throw refusal('ENOENT', path);
      if (top.partBytes) engine.environment.warn(SHOWS_HIDDEN_BYTES);
      throwIfCancelled(signal);
      const time = Math.floor(draft.catalog.now());
      const named = { dot: draft.dot, time, message: '', root: follow ? [] : [top], share };
      draft.roots.set(ROOT_PREFIXES.share + token.id, [named]);
    });
    const made = await this.#find(token.id);
    try {
      // A commit only warns when share images fail. Here they are the point, so it is tried again and may throw.
      await this.#inTurn((state) => publishShare(engine, state, made));
      throwIfCancelled(signal);
    } catch (error) {
      // Nobody has the link yet, and the revocation stays for the next commit if this one fails.
      await deleteImages(engine, imagesOfShare(engine, made)).catch(ignore);
      await this.#recordRevocation(made).catch(ignore);
      throw error;
    }
    return infoOf(made);
  }

  /** Changes share images for the stored state, with no commit under way. */
  #inTurn(change: (state: State) => Promise<void>): Promise<void> {
    const engine = this.#engine;
    return engine.inTurn(async () => {
      await change(engine.view.state ?? engine.state);
      await engine.catalog.handOver();
    });
  }

  #recordRevocation({ token }: Share): Promise<void> {
    return this.#engine.change('revoke a share', async (draft) => revokeShare(draft, { token: token.bytes }));
  }

  async #find(id: string): Promise<Share> {
    const share = (await sharesIn(this.#engine.roots)).active.find(({ token }) => token.id === id);
    if (!share) throw new FfsError('ENOENT', `There is no share ${id}.`, { next: 'list-shares' });
    return share;
  }

  async list(): Promise<ShareInfo[]> {
    return (await sharesIn(this.#engine.roots)).active.map(infoOf);
  }

  async revoke(id: string): Promise<void> {
    const engine = this.#engine;
    const { catalog, environment } = engine;
    // A revocation that failed has left the share in the stored state alone.
    const { active } = await sharesOf(engine, engine.view.state ?? engine.state);
    const share = active.find(({ token }) => token.id === id) ?? (await this.#find(id));
    engine.requireWritable();
    // The images go first, so that after a failure the share is still there to be revoked.
    await catalog.withAllListed(async () => {
      await catalog.refresh('full');
      await deleteImages(engine, imagesOfShare(engine, share));
    });
    await this.#recordRevocation(share);
    for (const member of catalog.absentMembers)
      environment.warn(
        `The pool cannot reach ${member}. The link may work there until the next change after it is back.`,
      );
    const { partOfPool } = catalog.store.traits;
    if (partOfPool !== undefined) {
      environment.warn(
        `This is only a part of the pool ${partOfPool}. The link may work in the rest until the whole pool is next opened for writing.`,
        'open-pool',
      );
    }
    await this.#inTurn(async (state) => {
      // A device that published the share meanwhile may have replaced its image before the commit deleted it.
      await catalog.refresh('full');
      await deleteRevokedImages(engine, state);
    });
  }

  async imagesOf(id: string): Promise<StoredImage[]> {
    const engine = this.#engine;
    const share = await this.#find(id);
    return engine.catalog.withAllListed(async () => {
      const data = (await mappedByShare(engine, share))
        .filter(({ kind }) => kind === 'data')
        .flatMap((image) => engine.reader.fetcher.uploadsOf(image));
      return [...imagesOfShare(engine, share), ...data].map(({ image }) => image);
    });
  }
}
