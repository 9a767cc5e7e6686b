import { rm } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { type Fault, FaultPlan, sendErrorPage, strike } from './faults.ts';
import { Library } from './library.ts';
import type { Photo } from './photo.ts';
import { DEFAULT_SETTINGS, type Settings } from './settings.ts';
import { Line, pause, Quota } from './traffic.ts';

export function zeroCounters() {
  return {
    /** Photos stored by upload or replace, whether or not the client heard of it. */
    uploads: 0,
    deletes: 0,
    /** Requests to the REST API. */
    apiCalls: 0,
    /** Originals that the CDN served, whole or in part. */
    downloads: 0,
    /** Bytes of upload requests, and of originals served. */
    bytesUp: 0,
    bytesDown: 0,
    /** Requests that a fault struck, and that a limit refused. */
    faults: 0,
    throttled: 0,
  };
}

/** The state that all of the simulator's routes share. */
export class World {
  readonly library: Library;
  readonly settings: Settings = { ...DEFAULT_SETTINGS };
  readonly faults = new FaultPlan();
  readonly up = new Line();
  readonly down = new Line();
  /** Asynchronous uploads. One that failed has no photo. */
  readonly tickets = new Map<string, { time: number; photoId?: string }>();
  readonly #quotas = { api: new Quota(), cdn: new Quota() };
  counters = zeroCounters();
  /** Known once the servers listen. */
  url = '';
  cdnUrl = '';

  constructor(directory: string) {
    this.library = new Library(directory);
  }

  now(): number {
    return Date.now() + this.settings.clockOffsetMs;
  }

  /** What every request to Flickr begins with. */
  async arrive(response: ServerResponse): Promise<void> {
    await pause(this.settings.latencyMs);
    response.setHeader('Date', new Date(this.now()).toUTCString());
  }

  /** Answers 429 and gives true if the host's limit has been reached. */
  throttles(host: 'api' | 'cdn', response: ServerResponse): boolean {
    if (this.#quotas[host].admits(this.settings[`${host}Limit`], this.settings[`${host}WindowMs`]))
      return false;
    this.counters.throttled++;
    sendErrorPage(response, 429);
    return true;
  }

  strike(fault: Fault, response: ServerResponse, sendCode?: (code: number) => void): void {
    this.counters.faults++;
    strike(fault, response, sendCode);
  }

  async deletePhoto(photo: Photo): Promise<void> {
    this.library.save({ photo: { ...photo, deletedAt: this.now() } });
    await this.discardFile(photo);
  }

  /** Frees the disk, unless the CDN is to go on serving what is gone. */
  async discardFile(photo: Photo): Promise<void> {
    if (this.settings.gone !== 'served') await rm(photo.file, { force: true });
  }
}
