import { FfsError } from '@ffs/core';
import type { Request } from 'express';

const badParameter = (name: string, wanted: string) =>
  new FfsError('usage', `The parameter "${name}" must be ${wanted}.`);

export function optionalText(request: Request, name: string): string | undefined {
  const value = request.query[name];
  if (value !== undefined && typeof value !== 'string') throw badParameter(name, 'given only once');
  return value;
}

export function text(request: Request, name: string): string {
  const value = optionalText(request, name);
  if (value === undefined) throw badParameter(name, 'given');
  return value;
}

export function optionalTime(request: Request, name: string): number | undefined {
  const value = optionalText(request, name);
  if (value === undefined) return undefined;
  if (!/^-?\d{1,15}(\.\d+)?$/.test(value)) throw badParameter(name, 'a time in milliseconds');
  return Number(value);
}

export function optionalRange(request: Request): { start: number; end: number } | undefined {
  if (request.query.start === undefined && request.query.end === undefined) return undefined;
  const [start, end] = [offset(request, 'start'), offset(request, 'end')];
  if (end < start) throw badParameter('end', 'at least "start"');
  return { start, end };
}

function offset(request: Request, name: string): number {
  const value = text(request, name);
  if (!/^\d+$/.test(value) || !Number.isSafeInteger(Number(value)))
    throw badParameter(name, 'a whole number');
  return Number(value);
}
