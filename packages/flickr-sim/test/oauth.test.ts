import { expect, test } from 'vitest';
import { type Client, codeIn, idIn, jsonCall, PNG, simulate, type Token } from './client.ts';

async function step(client: Client, name: string, fields: Record<string, string>, token?: Token) {
  const service = `oauth/${name}`;
  const response = await fetch(
    client.url(service, client.sign('GET', service, { ...fields, format: 'json' }, token)),
  );
  const form = Object.fromEntries(new URLSearchParams(await response.text()));
  expect(response.headers.get('content-type')).toMatch(/^text\/plain/);
  return { form, token: { key: form.oauth_token, secret: form.oauth_token_secret } };
}

async function authorize(client: Client, callback: string, perms: string) {
  const { form, token } = await step(client, 'request_token', { oauth_callback: callback });
  expect(form).toEqual({
    oauth_callback_confirmed: 'true',
    oauth_token: expect.stringMatching(/^\d{17}-[0-9a-f]{16}$/),
    oauth_token_secret: expect.stringMatching(/^[0-9a-f]{16}$/),
  });
  const url = client.url('oauth/authorize', { oauth_token: token.key, perms });
  return { token, page: await fetch(url, { redirect: 'manual' }) };
}

test.each([
  ['read', 99, 99],
  ['write', Number.NaN, 99],
  ['delete', Number.NaN, undefined],
])('1. three steps with a pasted code give a token that may %s', async (perms, uploadCode, deleteCode) => {
  const { sim, client } = await simulate();
  const { token, page } = await authorize(client, 'oob', perms);
  const verifier = /id="verifier">([^<]+)/.exec(await page.text())?.[1] ?? '';
  const wrong = await step(client, 'access_token', { oauth_verifier: 'wrong' }, token);
  expect(wrong.form).toEqual({ oauth_problem: 'verifier_invalid' });
  const access = await step(client, 'access_token', { oauth_verifier: verifier }, token);
  expect(access.form).toMatchObject({ user_nsid: sim.userId, username: sim.username });

  client.token = access.token;
  expect(await client.asOwner('test.login')).toMatchObject({ user: { id: sim.userId } });
  expect(codeIn(await client.upload())).toBe(uploadCode);
  expect((await client.asOwner('photos.delete', { photo_id: (await sim.seed()).id })).code).toBe(deleteCode);
});

test('1. a URL callback receives the token and the code', async () => {
  const { sim, client } = await simulate();
  const { token, page } = await authorize(client, `${sim.url}/back?state=1`, 'read');
  const query = Object.fromEntries(new URL(page.headers.get('location') ?? '').searchParams);
  expect(query).toMatchObject({ state: '1', oauth_token: token.key });
  const { form } = await step(client, 'access_token', { oauth_verifier: query.oauth_verifier }, token);
  expect(form.user_nsid).toBe(sim.userId);
});

test('2. a signature may be in the header, the query or the fields, and covers all but the photo', async () => {
  const { client } = await simulate();
  const call = jsonCall('test.login', { odd: "a b+c*'é!", odd2: '' });
  const header = client.oauth.toHeader(
    client.oauth.authorize({ url: client.url('rest/'), method: 'GET', data: { ...call } }, client.token),
  );
  const inHeader = await fetch(client.url('rest/', call), { headers: { ...header } });
  const inQuery = await fetch(client.url('rest/', client.sign('GET', 'rest/', call, client.token)));
  expect([await inHeader.json(), await inQuery.json()]).toMatchObject([{ stat: 'ok' }, { stat: 'ok' }]);

  const fields = client.sign('POST', 'upload', { title: 'signed' }, client.token);
  expect(idIn(await (await client.post('upload', fields, PNG)).text())).toMatch(/^\d+$/);
  expect((await client.post('upload', { ...fields, title: 'altered' }, PNG)).status).toBe(401);
  expect((await client.post('upload/', fields, PNG)).status).toBe(401);
});

test('3. failures are plain text with a status of their own, and a nonce may be replayed', async () => {
  const { sim, client } = await simulate();
  const ask = async (fields: Record<string, string>) => {
    const response = await fetch(client.url('rest/', fields));
    return `${response.status} ${response.headers.get('content-type')?.split(';')[0]} ${await response.text()}`;
  };
  const signed = (token?: Token) => client.sign('GET', 'rest/', jsonCall('test.login'), token);
  const good = signed(client.token);
  expect([await ask(good), await ask(good)]).toEqual(Array(2).fill(expect.stringContaining('"stat":"ok"')));
  expect(await ask(signed({ ...client.token, secret: 'x' }))).toMatch(
    /^401 text\/plain oauth_problem=signature_invalid&debug_sbs=GET&http%3A.*oauth_token%3D/,
  );
  expect(await ask(signed())).toBe(
    '400 text/plain oauth_problem=parameter_absent&oauth_parameters_absent=oauth_token',
  );
  expect(await ask(signed({ key: 'x', secret: 'x' }))).toBe('401 text/plain oauth_problem=token_rejected');
  sim.configure({ clockOffsetMs: 35 * 60_000 });
  expect(await ask(good)).toBe('401 text/plain oauth_problem=timestamp_refused');
});
