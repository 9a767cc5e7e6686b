import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { waitFor } from '../../support/index.ts';
import { webKitDriverPath } from './browsers.ts';
import type { RemoteBrowser } from './remote.ts';
import type { World } from './world.ts';

const ELEMENT_KEY = 'element-6066-11e4-a52e-4f735466cecf';

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Starts the driver on a display of its own, and gives its address. Downloads go to `home`. */
async function startDriver(world: World, home: string): Promise<string> {
  const port = await freePort();
  const env = {
    PATH: process.env.PATH,
    LANG: 'C.UTF-8',
    HOME: home,
    TMPDIR: world.folder(),
    WEBKIT_DISABLE_COMPOSITING_MODE: '1',
  };
  const display = ['--auto-servernum', '--server-args=-screen 0 1280x900x24'];
  const driver = spawn('xvfb-run', [...display, webKitDriverPath(), `--port=${port}`], {
    cwd: home,
    env,
    detached: true,
    stdio: 'ignore',
  });
  await once(driver, 'spawn');
  world.own({
    async close() {
      // The display, the driver and the browser share the process group.
      process.kill(-(driver.pid as number));
      await once(driver, 'close');
    },
  });
  const address = `http://127.0.0.1:${port}`;
  await waitFor('WebKitWebDriver', () => fetch(`${address}/status`).catch(() => undefined));
  return address;
}

async function post<Value>(url: string, body: object): Promise<Value> {
  const reply = await fetch(url, { method: 'POST', body: JSON.stringify(body) });
  const { value } = await reply.json();
  if (!reply.ok) throw new Error(`WebDriver: ${value.error} ${value.message}`);
  return value;
}

/** WebKitGTK's MiniBrowser, driven by WebDriver. */
export async function startWebKit(world: World, width = 1280): Promise<RemoteBrowser> {
  const downloads = world.folder();
  const address = await startDriver(world, downloads);
  const { sessionId } = await post<{ sessionId: string }>(`${address}/session`, {
    capabilities: { alwaysMatch: { timeouts: { script: 120_000 } } },
  });
  const send = <Value>(command: string, body: object) =>
    post<Value>(`${address}/session/${sessionId}/${command}`, body);
  const evaluate = <Value>(expression: string) =>
    send<Value>('execute/sync', { script: `return ${expression}`, args: [] });
  const sendTo = async (element: string, command: string, body = {}) =>
    send<void>(`element/${(await evaluate<Record<string, string>>(element))[ELEMENT_KEY]}/${command}`, body);
  await send('window/rect', { width, height: 900 });
  return {
    downloads,
    goto: (url) => send('url', { url }),
    evaluate,
    click: (element) => sendTo(element, 'click'),
    type: (element, text) => sendTo(element, 'value', { text }),
    attach: (input, path) => sendTo(input, 'value', { text: path }),
  };
}
