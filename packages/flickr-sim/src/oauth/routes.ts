import { randomInt } from 'node:crypto';
import { type Response, Router } from 'express';
import { newTokenPair, PERMISSIONS, type Permission } from '../accounts.ts';
import type { World } from '../world.ts';
import { OAuthProblem, parametersOf, requireParameters, verify } from './signature.ts';

interface RequestToken {
  secret: string;
  callback: string;
  grant?: { verifier: string; userId: string; permission: Permission };
}

function sendForm(response: Response, fields: Record<string, string>): void {
  const pairs = Object.entries(fields).map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  response.type('text/plain').send(pairs.join('&'));
}

/** The three steps. Opening the `authorize` page grants access, to the first account or to `&account=NSID`. */
export function oauthRoutes(world: World): Router {
  const pending = new Map<string, RequestToken>();
  const router = Router();

  function requestTokenOf(parameters: URLSearchParams): RequestToken {
    requireParameters(parameters, ['token']);
    const found = pending.get(parameters.get('oauth_token') ?? '');
    if (!found) throw new OAuthProblem(401, 'token_rejected');
    return found;
  }

  router.use((_request, response, next) => {
    const fault = world.faults.next(['oauth']);
    if (fault) world.strike(fault, response);
    else next();
  });

  router.get('/request_token', (request, response) => {
    const parameters = parametersOf(request);
    requireParameters(parameters, ['callback']);
    verify(world, request, parameters, '');
    const { token, secret } = newTokenPair();
    pending.set(token, { secret, callback: parameters.get('oauth_callback') ?? '' });
    sendForm(response, { oauth_callback_confirmed: 'true', oauth_token: token, oauth_token_secret: secret });
  });

  router.get('/authorize', (request, response) => {
    const parameters = parametersOf(request);
    const requested = requestTokenOf(parameters);
    const [firstId] = world.library.accounts.keys();
    const userId = parameters.get('account') ?? firstId;
    const permission = PERMISSIONS.find((each) => each === (parameters.get('perms') ?? 'read'));
    if (!permission || !world.library.accounts.has(userId)) throw new OAuthProblem(400, 'parameter_rejected');
    const verifier = [0, 1, 2].map(() => randomInt(100, 1000)).join('-');
    requested.grant = { verifier, userId, permission };
    if (!URL.canParse(requested.callback)) {
      response.send(
        `<!doctype html><title>Authorized</title><p>Your code: <b id="verifier">${verifier}</b></p>`,
      );
      return;
    }
    const target = new URL(requested.callback);
    target.searchParams.set('oauth_token', parameters.get('oauth_token') ?? '');
    target.searchParams.set('oauth_verifier', verifier);
    response.redirect(target.href);
  });

  router.get('/access_token', (request, response) => {
    const parameters = parametersOf(request);
    requireParameters(parameters, ['verifier']);
    const { secret, grant } = requestTokenOf(parameters);
    verify(world, request, parameters, secret);
    if (grant?.verifier !== parameters.get('oauth_verifier')) throw new OAuthProblem(401, 'verifier_invalid');
    pending.delete(parameters.get('oauth_token') ?? '');
    const token = world.library.addToken(grant.userId, grant.permission);
    const { id, username } = world.library.ownerOf(token);
    sendForm(response, {
      fullname: username,
      oauth_token: token.token,
      oauth_token_secret: token.secret,
      user_nsid: id,
      username,
    });
  });

  return router;
}
