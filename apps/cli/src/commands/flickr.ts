import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { FfsError } from '@ffs/core';
import { writePrivateFile } from '@ffs/machine';
import {
  checkAccount,
  type FlickrSignIn,
  fromEnvironment,
  logIn,
  savedSignIns,
  signInFile,
} from '@ffs/stores/flickr-login';
import type { Command } from 'commander';
import { DOWNLOAD_GUIDE, KEY_GUIDE, RISKS } from '../flickr/guide.ts';
import { type CommonOptions, defineCommand } from '../frame/command.ts';
import { describeError } from '../frame/exit.ts';
import { Output } from '../frame/output.ts';
import { ask, canAsk } from '../frame/prompt.ts';
import { quote } from '../frame/quote.ts';
import { storeOptionsOf } from '../frame/store.ts';

const { env } = process;
const WITHOUT_TERMINAL =
  'Sign in on a terminal, or set FFS_FLICKR_API_KEY, FFS_FLICKR_API_SECRET, FFS_FLICKR_TOKEN and ' +
  'FFS_FLICKR_TOKEN_SECRET.';

export function register(program: Command): void {
  const flickr = defineCommand(program, 'flickr', { summary: 'sign in to Flickr, or out' });
  defineCommand(flickr, 'login', {
    summary: 'sign in to a Flickr account',
    details:
      'It becomes the store flickr: on this machine. Earlier sign-ins stay, as flickr:as:USER. The key and its ' +
      'secret come from FFS_FLICKR_API_KEY and FFS_FLICKR_API_SECRET, or are asked for. With --no-trace nothing ' +
      'is saved, and the sign-in is printed as variables for the shell.',
    examples: ['ffs flickr login', 'eval "$(ffs flickr login --no-trace)"'],
  }).action(login);
  defineCommand(flickr, 'logout', {
    summary: "remove this machine's Flickr sign-ins",
    examples: ['ffs flickr logout', 'ffs flickr logout 12345678@N01'],
  })
    .argument('[user]', 'only this account, by its id or username')
    .action(logout);
}

async function askFor(question: string, hidden = false): Promise<string> {
  for (;;) {
    const answer = (await ask(question, { hidden, otherwise: WITHOUT_TERMINAL })).trim();
    if (answer) return answer;
  }
}

async function save(signIns: FlickrSignIn[]): Promise<void> {
  if (signIns.length === 0) await rm(signInFile(env), { force: true });
  else await writePrivateFile(signInFile(env), `${JSON.stringify({ signIns }, null, 2)}\n`);
}

function exportLines({ apiKey, apiSecret, token, tokenSecret, userId = '' }: FlickrSignIn): string[] {
  const values = {
    API_KEY: apiKey,
    API_SECRET: apiSecret,
    TOKEN: token,
    TOKEN_SECRET: tokenSecret,
    USER: userId,
  };
  return Object.entries(values).map(
    ([name, value]) => `export FFS_FLICKR_${name}='${value.replaceAll("'", "'\\''")}'`,
  );
}

async function login(options: CommonOptions): Promise<void> {
  if (!canAsk()) throw new FfsError('usage', `There is no terminal to ask on. ${WITHOUT_TERMINAL}`);
  const out = new Output(options);
  // The questions make no sense without their guide, so --quiet does not apply to it.
  const guide = new Output({});
  const earlier = options.trace ? await savedSignIns(env) : [];
  guide.note(RISKS);
  if (!fromEnvironment(env, 'apiKey')) guide.note(KEY_GUIDE);
  const apiKey = fromEnvironment(env, 'apiKey') ?? (await askFor('API key:'));
  const apiSecret = fromEnvironment(env, 'apiSecret') ?? (await askFor('Secret (not shown):', true));

  const storeOptions = await storeOptionsOf(options);
  const signIn = await logIn({ apiKey, apiSecret }, storeOptions, (url) => {
    guide.note(`\nOpen this page, signed in to the account, and allow access:\n  ${url}\n`);
    return askFor('The code that Flickr shows:');
  });
  const { userId, username = '' } = signIn;
  if (options.trace) {
    await save([signIn, ...earlier.filter((other) => other.userId !== userId)]);
    out.summary({ userId, username }, [`Signed in as ${quote(username)} (${userId}).`]);
    if (fromEnvironment(env, 'token')) out.warn('The sign-in in the environment comes before this one.');
  } else out.report(signIn, exportLines(signIn));
  await checkAccount(signIn, storeOptions).then(
    () => out.note(`\n${DOWNLOAD_GUIDE}`),
    (error: Error) => out.warn(describeError(error)),
  );
}

async function logout(user: string | undefined, options: CommonOptions): Promise<void> {
  const out = new Output(options);
  const signedOut = existsSync(signInFile(env));
  if (user === undefined) await save([]);
  else {
    const signIns = await savedSignIns(env);
    const kept = signIns.filter(({ userId, username }) => user !== userId && user !== username);
    if (kept.length === signIns.length)
      throw new FfsError('usage', `This machine is not signed in as ${quote(user)}.`);
    await save(kept);
  }
  const revoke = "Signed out. The token stays valid until you remove the app in Flickr's settings.";
  out.summary({ signedOut }, [signedOut ? revoke : 'This machine has no saved Flickr sign-in.']);
  if (fromEnvironment(env, 'token')) out.warn('The environment still holds a Flickr sign-in.');
}
