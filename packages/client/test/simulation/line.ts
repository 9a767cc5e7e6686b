import { FfsError, INDEX_FOLDER, type Platform, type Store } from '@ffs/core';
import { testPlatform } from '@ffs/core/testing';
import { formatPool } from '@ffs/stores/portable';
import type { Device } from '../../src/index.ts';
import { openAmong } from '../support.ts';
import type { Sight } from './host.ts';
import type { World } from './world.ts';

/** The start of an image's id. Other names are left out, since a probe's does not come from the seed. */
const shown = (label = '') => (/^[0-9a-f]{144}$/.test(label) ? label.slice(34, 42) : 'another file');

/** One process's clock and its connection to the hosts. Only a line that sees listings has delays and faults. */
export class Line {
  isOffline = false;
  refusesDeletes = false;
  /** The process dies after this many more writes. */
  writesLeft = Infinity;
  /** Awaited before each call. */
  beforeCall: (() => Promise<void> | undefined) | undefined;
  readonly platform: Platform;
  readonly #world: World;
  readonly #sight: Sight;

  constructor(world: World, sight: Sight, clockError = 0) {
    this.#world = world;
    this.#sight = sight;
    this.platform = {
      ...testPlatform,
      randomBytes: (length) => world.random.bytes(length),
      now: () => world.now + clockError,
      async sleep(ms) {
        world.scheduler.pass(ms);
        await world.scheduler.pause();
      },
    };
  }

  get isDead(): boolean {
    return this.writesLeft <= 0;
  }

  /** A device that keeps nothing. */
  get device(): Device {
    return { platform: this.platform, openPool: (pool) => this.open(formatPool(pool)) };
  }

  readonly open = (address: string) => openAmong((member) => this.#storeAt(member), address);

  async #call(failureRate: number): Promise<void> {
    if (this.#sight !== 'listed') return;
    await this.#world.scheduler.pause();
    await this.beforeCall?.();
    this.#world.scheduler.pass(200);
    this.#failAt(failureRate);
  }

  #failAt(rate: number): void {
    if (this.#sight === 'listed' && (this.#world.fault(rate) || this.isOffline || this.isDead))
      throw new FfsError('unreachable', 'The simulated line is down.');
  }

  #storeAt(address: string): Store {
    const world = this.#world;
    const host = world.hostAt(address);
    const sight = this.#sight;
    const now = () => (host.isFolder ? this.platform.now() : world.now);
    const call = (failureRate: number) => this.#call(failureRate);
    return {
      address,
      traits: host.traits,
      put: async (label, png) => {
        await call(0.02);
        if (sight === 'listed' && host.quirk(0.05)) host.store(label, png, now());
        const image = host.store(label, png, now());
        world.trace?.(`put ${address} ${shown(label)}`);
        this.writesLeft--;
        this.#failAt(0.02);
        return image;
      },
      async get(locator) {
        await call(0.002);
        const photo = host.photos.get(locator);
        if (photo && (photo.listedUntil === undefined || sight === 'archive'))
          return { bytes: photo.bytes, whole: true };
        throw new FfsError('image-missing', 'No such photo.');
      },
      async *list({ since, indexOnly } = {}) {
        await call(0.005);
        const images = host.listing(sight, since);
        if (!indexOnly || !host.hasNames) return yield { images, time: now() };
        const index = images.filter(({ name }) => name.startsWith(`${INDEX_FOLDER}/`));
        yield { images: index, time: now(), unlisted: [{ prefix: '' }] };
      },
      delete: async (locator) => {
        await call(0.02);
        if (this.refusesDeletes) throw new FfsError('restricted', 'The simulated host refuses deletes.');
        host.remove(locator);
        world.trace?.(`delete ${address} ${shown(host.photos.get(locator)?.image.label)}`);
        this.writesLeft--;
      },
      space: async () => ({}),
    };
  }
}
