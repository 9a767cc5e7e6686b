import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Machine, onTerminal, PASSWORD, typist } from '../support/index.ts';
import { STORE, scene } from './support.ts';

const CAUSES = { free: 'is a free one', restricted: 'has restricted downloads', closed: 'is closed' };
const STATES = ['free', 'restricted', 'closed'] as const;
const refusal = (cause: string) => ({ status: 4, stderr: expect.stringContaining(cause) });

test.each([
  ...STATES.map((account) => [{ account }, CAUSES[account]] as const),
  [{ alterOriginals: true }, 'altered a test image'] as const,
])('init with %o names the cause and leaves nothing behind', async (options, cause) => {
  const { sim, machine } = await scene(options);
  expect(await machine({ FFS_PASSWORD: PASSWORD }).run(['init', STORE])).toMatchObject(refusal(cause));
  expect(sim.stats().photos).toBe(0);
});

test.each(STATES)('an account that becomes %s is neither a wrong password nor damage', async (state) => {
  const { sim, machine, create, count } = await scene();
  await create();
  sim.setAccount(state);
  const commands = [['ls', `flickr:${sim.userId}`, '/']];
  if (state !== 'restricted') commands.push(['check', STORE], ['mkdir', STORE, '/new']);
  const stats = await count(async () => {
    for (const command of commands)
      expect(await machine().run(command)).toMatchObject(refusal(CAUSES[state]));
  });
  expect(stats).toMatchObject({ uploads: 0, deletes: 0 });
});

test('a private volume needs no download setting, and stays private without the flag', async () => {
  const { sim, machine } = await scene({ account: 'restricted' });
  const owner = machine();
  await owner.init(STORE, ['--private']);
  await owner.ok(['put', STORE, '-', '/note'], { input: 'private' });
  expect((await owner.ok(['cat', STORE, '/note'])).stdout).toBe('private');
  expect(new Set(sim.photos().map(({ isPublic }) => isPublic))).toEqual(new Set([false]));
});

/** Goes through `ffs flickr login` on a terminal, as a person with a browser would. */
async function logIn(machine: Machine, key: string, secret: string, flags: string[] = []) {
  const running = machine.start(['flickr', 'login', ...flags], { under: onTerminal });
  const type = typist(running);
  await type('API key:', `${key}\r`);
  await type('Secret (not shown):', `${secret}\r`);
  await type('The code that Flickr shows:', async () => {
    const page = await fetch(/http:\S+authorize\S+/.exec(running.output())?.[0] ?? '');
    return `${/id="verifier">([^<]+)/.exec(await page.text())?.[1] ?? ''}\r`;
  });
  return running.done;
}

test('login warns, guides and saves a private file; logout removes it', async () => {
  const { sim, box, machine, create } = await scene();
  await create();
  const { FFS_FLICKR_URL, FFS_FLICKR_API_SECRET: secret } = sim.env;
  const laptop = box.machine({ FFS_FLICKR_URL, FFS_PASSWORD: machine().env.FFS_PASSWORD });
  const file = join(laptop.home, 'config/ffs/flickr.json');
  const needsLogin = { status: 2, stderr: expect.stringContaining('ffs flickr login') };
  expect(await laptop.run(['ls', STORE, '/'])).toMatchObject(needsLogin);
  expect(await laptop.run(['flickr', 'login'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no terminal'),
  });

  const untraced = await logIn(laptop, sim.apiKey, secret, ['--no-trace']);
  expect([untraced.stdout.includes("export FFS_FLICKR_TOKEN='"), existsSync(file)]).toEqual([true, false]);

  const { status, stdout: screen } = await logIn(laptop, sim.apiKey, secret);
  expect([status, statSync(file).mode & 0o777]).toEqual([0, 0o600]);
  for (const words of [
    'do not allow',
    'separate account',
    'not endorsed',
    'apps/create',
    'who can download',
    sim.userId,
  ]) {
    expect(screen).toContain(words);
  }
  const [{ token, tokenSecret }] = JSON.parse(readFileSync(file, 'utf8')).signIns;
  for (const hidden of [secret, token, tokenSecret]) expect(screen).not.toContain(hidden);
  await laptop.ok(['mkdir', STORE, '/made']);

  expect((await laptop.run(['flickr', 'logout', 'somebody else'])).status).toBe(2);
  await laptop.ok(['flickr', 'logout']);
  expect(existsSync(file)).toBe(false);
});
