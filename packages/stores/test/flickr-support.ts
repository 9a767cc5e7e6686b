import { type Simulator, type SimulatorOptions, startSimulator } from '@ffs/flickr-sim';
import { expect, onTestFinished } from 'vitest';
import { type FlickrOptions, openFlickrStore } from '../src/flickr/node.ts';
import { agentsFor, type Environment } from '../src/network/connection.ts';

/** A simulator that ends with the test. */
export async function simulate(options?: SimulatorOptions): Promise<Simulator> {
  const sim = await startSimulator(options);
  onTestFinished(() => sim.close());
  return sim;
}

/** A store without the retry wrapper, on a machine that has no saved sign-in. */
export async function openBare(address: string, env: Environment, options?: FlickrOptions) {
  const connection = { env: { XDG_CONFIG_HOME: '/nonexistent', ...env }, agents: await agentsFor(undefined) };
  return openFlickrStore(address, connection, options);
}

export const ownerOf = (sim: Simulator, options?: FlickrOptions) => openBare('flickr:', sim.env, options);
export const visitorOf = (sim: Simulator) => openBare(`flickr:${sim.userId}`, sim.env);

export const failure = (code: string, message: RegExp) => ({ code, message: expect.stringMatching(message) });
