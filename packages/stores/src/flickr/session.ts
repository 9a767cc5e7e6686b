import { FfsError, hasCode } from '@ffs/core';
import { checkedUserId, requireProAccount } from './account.ts';
import {
  type Api,
  type Get,
  payload,
  readAnswer,
  restParameters,
  transientFailure,
  UNREADABLE,
  visitorApi,
} from './api.ts';
import { type Budget, callBudget } from './budget.ts';
import { type Endpoints, endpointsOf } from './endpoints.ts';
import type { Line } from './line.ts';
import { withinBudget } from './public-store.ts';
import { type FlickrSignIn, Signer } from './signer.ts';
import { UnreadReply, uploadedPhotoId, uploadFields } from './upload.ts';
import { UploadQueue } from './upload-queue.ts';

/** Fewer in a row may be passing faults. */
const UNREADABLE_UNTIL_REFUSED = 5;

/** Requests in the name of one account. All but downloads come out of one budget. */
export class Session {
  readonly endpoints: Endpoints;
  readonly get: Get;
  readonly visitor: Api;
  readonly #signIn: FlickrSignIn;
  readonly #signer: Signer;
  readonly #budget: Budget;
  readonly #uploads = new UploadQueue();
  #unreadableInARow = 0;

  constructor(signIn: FlickrSignIn, line: Line) {
    this.#signIn = signIn;
    this.#signer = new Signer(signIn, line);
    this.#budget = callBudget(line.onWait);
    this.endpoints = endpointsOf(signIn.flickrUrl);
    this.get = line.get;
    this.visitor = withinBudget(visitorApi(this.get, this.endpoints.rest, signIn.apiKey), this.#budget);
  }

  readonly owner: Api = (name, parameters, signal) =>
    this.#call(signal, async () => {
      const method = name === 'photos.delete' ? 'POST' : 'GET';
      const fields = restParameters(name, parameters);
      const reply = await this.#signer.send(
        { url: this.endpoints.rest, method, fields, signal },
        this.#signIn,
      );
      if (reply.status === UNREADABLE) throw await this.#explainUnreadable(signal);
      this.#unreadableInARow = 0;
      return readAnswer(reply);
    });

  upload(title: string, png: Uint8Array, isPublic: boolean, signal?: AbortSignal) {
    const send = async (onSent: () => void) => {
      const fields = uploadFields(title, isPublic);
      const reply = await this.#signer.send(
        { url: this.endpoints.upload, method: 'POST', fields, photo: { png, onSent }, signal },
        this.#signIn,
      );
      if (reply.status === UNREADABLE) throw new UnreadReply();
      return { id: uploadedPhotoId(reply), time: reply.time ?? Date.now() };
    };
    return this.#call(signal, () => this.#uploads.inTurn(png.length, send));
  }

  async userId(): Promise<string> {
    return this.#signIn.userId ?? checkedUserId(payload(await this.owner('test.login', {}), 'user').id);
  }

  /** To a browser, a refused signature looks like a rate limit. But a limit would stop an unsigned call too. */
  async #explainUnreadable(signal: AbortSignal | undefined): Promise<FfsError> {
    // The request that showed that the host answers at all counts too.
    await this.#budget(signal);
    await requireProAccount(this.visitor, this.#signIn.userId ?? '', signal);
    if (++this.#unreadableInARow < UNREADABLE_UNTIL_REFUSED) return transientFailure('a signed call failed');
    return new FfsError(
      'restricted',
      'Flickr answers visitors, but refuses the signed requests of this device. ' +
        'Check its date and time. If those are right, the sign-in has been revoked: pair the device again.',
    );
  }

  async #call<T>(signal: AbortSignal | undefined, request: () => Promise<T>): Promise<T> {
    await this.#budget(signal);
    try {
      return await request();
    } catch (error) {
      // To its owner, a closed account looks like a revoked token. A visitor is told which it is.
      const { userId } = this.#signIn;
      if (userId && hasCode(error, 'restricted')) await requireProAccount(this.visitor, userId, signal);
      throw error;
    }
  }
}
