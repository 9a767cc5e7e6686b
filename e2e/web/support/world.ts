import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openVolume, type Volume } from '@ffs/core';
import { nodePlatform } from '@ffs/core/node';
import { type Simulator, type SimulatorOptions, startSimulator } from '@ffs/flickr-sim';
import { listImages, openStore } from '@ffs/stores';
import { startStaticHost } from '@ffs/stores/test-hosts';
import { type Machine, REPOSITORY, Sandbox, waitFor } from '../../support/index.ts';
import { prepared } from './prepared.ts';

export const APP = join(REPOSITORY, 'dist/web');

export interface FlickrVolume {
  simulator: Simulator;
  machine: Machine;
  /** The recovery key. */
  key: string;
  /** A static site whose settings name the account. */
  site: string;
}

/** The servers, machines and files of a test or benchmark. `close` ends them all. */
export class World {
  readonly box = new Sandbox();
  private readonly servers: { close(): Promise<void> }[] = [];
  private folders = 0;

  folder(): string {
    return this.box.folder(`folder-${this.folders++}`);
  }

  own<Server extends { close(): Promise<void> }>(server: Server): Server {
    this.servers.push(server);
    return server;
  }

  /** Serves a folder with a plain static server. The address ends in a slash. */
  async host(folder: string): Promise<string> {
    return new URL(this.own(await startStaticHost(folder)).url).href;
  }

  /** A static site with the app, below a path of its own, and with these settings. */
  async app(config: object = {}): Promise<string> {
    const root = this.folder();
    cpSync(APP, join(root, 'my files'), { recursive: true });
    writeFileSync(join(root, 'my files/ffs-config.json'), JSON.stringify(config));
    return `${await this.host(root)}my%20files/`;
  }

  /** Starts `ffs serve`, and gives its link. */
  async serve(machine: Machine, store: string, ...flags: string[]): Promise<string> {
    const daemon = machine.start(['serve', store, '--port', '0', ...flags], {
      env: { FFS_PASSWORD: undefined },
    });
    const failure = daemon.done.then(({ stderr }) => Promise.reject(new Error(`ffs serve ended: ${stderr}`)));
    return Promise.race([failure, waitFor('ffs serve', () => /http:\S+(?=\n)/.exec(daemon.output())?.[0])]);
  }

  async simulator(options: SimulatorOptions = {}): Promise<Simulator> {
    return this.own(await startSimulator({ dir: this.folder(), ...options }));
  }

  siteOf({ userId, apiKey, url }: Simulator): Promise<string> {
    return this.app({ store: `flickr:${userId}`, apiKey, flickrUrl: url });
  }

  /** A new volume on a simulator of its own, holding the contents of `folder`. */
  async flickr(folder: string, options?: SimulatorOptions): Promise<FlickrVolume> {
    const { store: blank, key } = prepared().blank;
    const simulator = await this.simulator(options);
    const machine = this.box.machine({ ...simulator.env, FFS_PASSWORD: key });
    const [from, to] = await Promise.all(
      [blank, 'flickr:'].map((address) => openStore(address, { env: machine.env })),
    );
    for (const { label, locator } of (await listImages(from)).images)
      await to.put(label, (await from.get(locator)).bytes);
    await to.close?.();
    await machine.ok(['put', 'flickr:', folder, '/']);
    return { simulator, machine, key, site: await this.siteOf(simulator) };
  }

  async close(): Promise<void> {
    await Promise.all(this.servers.map((server) => server.close()));
    await this.box.remove();
  }
}

/** Changes a volume through the core, for content that would be slow to make on a disk first. */
export async function editVolume(
  machine: Machine,
  address: string,
  edit: (volume: Volume) => Promise<void>,
): Promise<void> {
  const store = await openStore(address, { env: machine.env });
  const volume = await openVolume(
    store,
    { password: machine.env.FFS_PASSWORD ?? '' },
    { platform: nodePlatform },
  );
  await edit(volume);
  await volume.commit();
  await volume.close();
  await store.close?.();
}
