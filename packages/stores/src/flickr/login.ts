import { agentsFor, type Connection, type NetworkOptions } from '../network/connection.ts';
import { parseProxy } from '../network/proxy.ts';
import { retrier } from '../timing/retry.ts';
import { checkedUserId, requireProAccount } from './account.ts';
import { statusError, transientFailure } from './api.ts';
import { endpointsOf } from './endpoints.ts';
import { nodeLine } from './node-http.ts';
import { Session } from './session.ts';
import { type ApiKey, type FlickrSignIn, Signer, type Token } from './signer.ts';

export { fromEnvironment, savedSignIns, signInFile } from './sign-ins.ts';
export type { FlickrSignIn };

async function connect({ env = process.env, proxy, onWait }: NetworkOptions): Promise<Connection> {
  return { env, onWait, agents: await agentsFor(parseProxy(proxy)) };
}

/**
 * The three OAuth steps. `askForCode` shows the user a page of Flickr's and resolves with the code that
 * Flickr shows there, so this also works on a machine that has no browser.
 */
export async function logIn(
  key: ApiKey,
  options: NetworkOptions,
  askForCode: (url: string) => Promise<string>,
): Promise<FlickrSignIn> {
  const connection = await connect(options);
  const flickrUrl = connection.env.FFS_FLICKR_URL || undefined;
  const { oauth } = endpointsOf(flickrUrl);
  const signer = new Signer(key, nodeLine(connection));
  const retry = retrier(connection);

  const step = (name: string, fields: Record<string, string>, earlier?: Token) =>
    retry(async () => {
      const { status, bytes } = await signer.send({ url: oauth + name, method: 'GET', fields }, earlier);
      if (status !== 200) throw statusError(status, 'Flickr');
      const form = new URLSearchParams(new TextDecoder().decode(bytes));
      const [token, tokenSecret] = [form.get('oauth_token'), form.get('oauth_token_secret')];
      if (!token || !tokenSecret) throw transientFailure('a reply that cannot be read');
      return { token, tokenSecret, form };
    });

  const request = await step('request_token', { oauth_callback: 'oob' });
  const code = await askForCode(
    `${oauth}authorize?oauth_token=${encodeURIComponent(request.token)}&perms=delete`,
  );
  const { form, ...token } = await step('access_token', { oauth_verifier: code }, request);
  const userId = checkedUserId(form.get('user_nsid'));
  return { ...key, ...token, userId, username: form.get('username') ?? userId, flickrUrl };
}

/** Throws `restricted` if the account cannot hold a volume. */
export async function checkAccount(signIn: FlickrSignIn, options: NetworkOptions): Promise<void> {
  const connection = await connect(options);
  const session = new Session(signIn, nodeLine(connection));
  await retrier(connection)(async () => requireProAccount(session.visitor, await session.userId()));
}
