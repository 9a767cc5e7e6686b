import { hasCode, joinPath, refusal, type Stat } from '@ffs/core';
import type { Request, Response } from 'express';
import { requireSaved } from './changes.ts';
import { type Disk, isServed } from './disk.ts';
import { type Adapter, MethodNotSupportedError, ResourceNotFoundError } from './library.ts';
import { Pages } from './pages.ts';
import { namesOf } from './paths.ts';
import { VolumeResource } from './resource.ts';

/** Finds the resources of one request. */
export class VolumeAdapter implements Adapter {
  readonly baseUrl: URL;
  readonly pages = new Pages<VolumeResource>();

  constructor(
    readonly disk: Disk,
    readonly request: Request,
    readonly response: Response,
  ) {
    this.baseUrl = new URL(`http://${request.headers.host}/`);
  }

  /** Without class 2, which is locking, Finder shows a read-only disk. */
  getComplianceClasses = async () => (this.disk.writable ? ['2'] : []);
  getAllowedMethods = async () => [];
  getOptionsResponseCacheControl = async () => 'no-store';
  isAuthorized = async () => true;

  getMethod(method: string): never {
    throw new MethodNotSupportedError(`${method} is not supported.`);
  }

  async getResource(url: URL): Promise<VolumeResource> {
    const resource = await this.newResource(url);
    if (!resource.stat || !isServed(resource.stat))
      throw new ResourceNotFoundError('There is no such file or folder.');
    if (['PROPFIND', 'HEAD'].includes(this.request.method)) await requireSaved(this.disk, resource.stat);
    return resource;
  }

  async newResource(url: URL, _base?: URL, isFolder = false): Promise<VolumeResource> {
    const names = namesOf(url.pathname);
    let path = this.disk.subdir;
    for (const name of names) path = await this.#childOf(path, name);
    return new VolumeResource(this, names, path, await this.statOf(path), isFolder);
  }

  newCollection(url: URL): Promise<VolumeResource> {
    return this.newResource(url, undefined, true);
  }

  statOf(path: string): Promise<Stat | undefined> {
    return this.disk.files.stat(path).catch((error) => {
      if (!hasCode(error, 'ENOENT', 'ENOTDIR')) throw error;
      return undefined;
    });
  }

  /** Finder asks for é as e and an accent, however it was listed. */
  async #childOf(folder: string, name: string): Promise<string> {
    const [asked, composed] = [name, name.normalize()].map((form) => joinPath(folder, form));
    if (asked === composed || !this.request.get('User-Agent')?.startsWith('WebDAVFS')) return asked;
    if (!(await this.statOf(asked))) return composed;
    if (!(await this.statOf(composed))) return asked;
    throw refusal(
      'EBUSY',
      asked,
      'Finder cannot tell it from another spelling of its accents. Rename one with "ffs mv"',
    );
  }
}
