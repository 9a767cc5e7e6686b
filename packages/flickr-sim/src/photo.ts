import { randomBytes } from 'node:crypto';
import type { Picture } from './pictures.ts';

export const SERVER = '65535';
const MAX_TAGS = 75;

/** What a photo's owner chooses. */
export interface PhotoDetails {
  title: string;
  description: string;
  /** As typed. */
  tags: string[];
  isPublic: boolean;
  /** Kept out of public search. */
  hidden: boolean;
  safetyLevel: number;
  contentType: number;
}

/** A file on disk that has been recognised as a picture. */
export interface Original extends Picture {
  file: string;
  bytes: number;
}

export interface Photo extends PhotoDetails, Original {
  id: string;
  userId: string;
  secret: string;
  originalSecret: string;
  /** Milliseconds by Flickr's clock. */
  time: number;
  deletedAt?: number;
}

export const DEFAULT_DETAILS: PhotoDetails = {
  title: '',
  description: '',
  tags: [],
  isPublic: true,
  hidden: false,
  safetyLevel: 1,
  contentType: 1,
};

export function newSecrets(): Pick<Photo, 'secret' | 'originalSecret'> {
  return { secret: randomBytes(5).toString('hex'), originalSecret: randomBytes(5).toString('hex') };
}

export function originalPath(photo: Photo): string {
  return `/${SERVER}/${photo.id}_${photo.originalSecret}_o.${photo.format}`;
}

export function thumbnailPath(photo: Photo): string {
  return `/${SERVER}/${photo.id}_${photo.secret}_m.jpg`;
}

export function isVisibleTo(photo: Photo, viewerId: string | undefined): boolean {
  return viewerId === photo.userId || (photo.isPublic && (viewerId !== undefined || photo.safetyLevel === 1));
}

/** Spaces part tags, and double quotes join words. */
export function parseTags(text: string): string[] {
  return [...text.matchAll(/"([^"]+)"|[^\s"]+/g)].map((match) => match[1] ?? match[0]).slice(0, MAX_TAGS);
}

export function isMachineTag(raw: string): boolean {
  return /^[a-z]\w*:[a-z]\w*=./i.test(raw);
}

export function cleanTag(raw: string): string {
  const valueStart = isMachineTag(raw) ? raw.indexOf('=') + 1 : 0;
  return (raw.slice(0, valueStart) + raw.slice(valueStart).replace(/[^\p{L}\p{N}]/gu, '')).toLowerCase();
}
