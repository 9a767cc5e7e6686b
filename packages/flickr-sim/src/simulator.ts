import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import express, { type ErrorRequestHandler, type Express, type RequestHandler } from 'express';
import { type AccountState, API_KEY } from './accounts.ts';
import { serveOriginal } from './cdn.ts';
import { controlRoutes } from './control-routes.ts';
import { Controls, type SignedInAccount } from './controls.ts';
import type { Fault } from './faults.ts';
import { sendFeed } from './feed.ts';
import { oauthRoutes } from './oauth/routes.ts';
import { OAuthProblem } from './oauth/signature.ts';
import { restRoutes } from './rest/routes.ts';
import { BadControl, type Settings } from './settings.ts';
import { uploadRoutes } from './upload/routes.ts';
import { World } from './world.ts';

export interface SimulatorOptions extends Partial<Settings> {
  /** The API's port, and the image CDN's. Any free ones by default. */
  port?: number;
  cdnPort?: number;
  /** Where accounts and photos are kept. By default a temporary folder that `close` removes. */
  dir?: string;
  /** The state of the first account. A new one is Pro. */
  account?: AccountState;
  faults?: Fault[];
}

/** A running simulator, with its first account. */
export interface Simulator extends Controls, SignedInAccount {
  url: string;
  cdnUrl: string;
  apiKey: string;
  close(): Promise<void>;
}

const HOST = '127.0.0.1';

const sendError: ErrorRequestHandler = (error, _request, response, _next) => {
  if (response.headersSent) return void response.destroy();
  const status = error instanceof BadControl ? 400 : error instanceof OAuthProblem ? error.status : undefined;
  response
    .status(status ?? error.status ?? 500)
    .type('text/plain')
    .send(error.message);
};

function arrival(world: World): RequestHandler {
  return (_request, response, next) => world.arrive(response).then(() => next());
}

function newApp(): Express {
  return express().disable('x-powered-by').disable('etag');
}

function apiApp(world: World, controls: Controls): Express {
  return newApp()
    .use('/_sim', controlRoutes(controls))
    .use(arrival(world))
    .use('/services/oauth', oauthRoutes(world))
    .use('/services/rest', restRoutes(world))
    .get('/services/feeds/photos_public.gne', (request, response) => sendFeed(world, request, response))
    .use('/services', uploadRoutes(world))
    .use(sendError);
}

function cdnApp(world: World): Express {
  const serve: RequestHandler = (request, response) => serveOriginal(world, request, response);
  return newApp().use(arrival(world), serve).use(sendError);
}

async function listen(server: Server, port = 0): Promise<string> {
  await once(server.listen(port, HOST), 'listening');
  return `http://${HOST}:${(server.address() as AddressInfo).port}`;
}

function stop(server: Server): Promise<unknown> {
  return new Promise((stopped) => server.close(stopped).closeAllConnections());
}

/** Starts a local Flickr on the loopback address: its API on one port, and its image CDN on another. */
export async function startSimulator(options: SimulatorOptions = {}): Promise<Simulator> {
  const { port, cdnPort, dir, account, faults = [], ...settings } = options;
  const directory = dir === undefined ? await mkdtemp(join(tmpdir(), 'flickr-sim-')) : resolve(dir);
  const world = new World(directory);
  const controls = new Controls(world);
  // An upload on a slow line may outlast Node's usual limits.
  const patience = { requestTimeout: 0, keepAliveTimeout: 120_000 };
  const api = createServer(patience, apiApp(world, controls));
  const cdn = createServer(patience, cdnApp(world));

  async function close(): Promise<void> {
    await Promise.all([stop(api), stop(cdn)]);
    if (dir === undefined) await rm(directory, { recursive: true, force: true, maxRetries: 3 });
  }

  try {
    controls.configure(settings);
    for (const fault of faults) controls.addFault(fault);
    if (world.library.accounts.size === 0) world.library.addAccount('pro');
    if (account) controls.setAccount(account);
    world.url = await listen(api, port);
    world.cdnUrl = await listen(cdn, cdnPort);
  } catch (error) {
    await close();
    throw error;
  }
  const { url, cdnUrl } = world;
  return Object.assign(controls, controls.signIn(), { url, cdnUrl, apiKey: API_KEY, close });
}
