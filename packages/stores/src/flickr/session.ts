import { hasCode } from '@ffs/core';
import type { Connection } from '../network/connection.ts';
import { inPieces } from '../network/upload-body.ts';
import { checkedUserId, requireProAccount } from './account.ts';
import { type Api, type Get, payload, readAnswer, restParameters, visitorApi } from './api.ts';
import { type Budget, callBudget } from './budget.ts';
import { type Endpoints, endpointsOf } from './endpoints.ts';
import { getter, type Request, sender } from './node-http.ts';
import { withinBudget } from './public-store.ts';
import type { FlickrSignIn } from './sign-ins.ts';
import { Signer } from './signer.ts';
import { multipartBody, uploadedPhotoId, uploadFields } from './upload.ts';
import { UploadQueue } from './upload-queue.ts';

function formBody(fields: Record<string, string>): Request['body'] {
  const bytes = Buffer.from(new URLSearchParams(fields).toString());
  return { type: 'application/x-www-form-urlencoded', length: bytes.length, pieces: [bytes] };
}

/** Requests in the name of one account. All but downloads come out of one budget. */
export class Session {
  readonly endpoints: Endpoints;
  readonly get: Get;
  readonly visitor: Api;
  readonly #signIn: FlickrSignIn;
  readonly #signer: Signer;
  readonly #budget: Budget;
  readonly #pace: Connection['pace'];
  readonly #uploads = new UploadQueue();

  constructor(signIn: FlickrSignIn, connection: Connection) {
    const send = sender(connection);
    this.#signIn = signIn;
    this.#signer = new Signer(signIn, send);
    this.#budget = callBudget(connection.onWait);
    this.#pace = connection.pace;
    this.endpoints = endpointsOf(signIn.flickrUrl);
    this.get = getter(send);
    this.visitor = withinBudget(visitorApi(this.get, this.endpoints.rest, signIn.apiKey), this.#budget);
  }

  readonly owner: Api = (method, parameters, signal) =>
    this.#call(signal, async () => {
      const fields = restParameters(method, parameters);
      const body = method === 'photos.delete' ? formBody(fields) : undefined;
      return readAnswer(
        await this.#signer.send({ url: this.endpoints.rest, body, signal }, fields, this.#signIn),
      );
    });

  upload(title: string, png: Uint8Array, isPublic: boolean, signal?: AbortSignal) {
    const pieces = this.#pace?.(png, signal) ?? inPieces(png);
    async function* thenCall(sent: () => void) {
      yield* pieces;
      sent();
    }
    const send = async (sent: () => void) => {
      const fields = uploadFields(title, isPublic);
      const body = multipartBody(fields, { length: png.length, pieces: thenCall(sent) });
      const reply = await this.#signer.send(
        { url: this.endpoints.upload, body, signal },
        fields,
        this.#signIn,
      );
      return { id: uploadedPhotoId(reply), time: reply.time ?? Date.now() };
    };
    return this.#call(signal, () => this.#uploads.inTurn(png.length, send));
  }

  async userId(): Promise<string> {
    return this.#signIn.userId ?? checkedUserId(payload(await this.owner('test.login', {}), 'user').id);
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
