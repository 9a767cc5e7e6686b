import type { CollectReport, PastState, Stat } from '@ffs/core';

export function stateToJson({ name, kind, time, message, device, files, bytes }: PastState) {
  return { name, kind, time: new Date(time), message, device, files, bytes };
}

export function collectionToJson(report: CollectReport) {
  return { ...report, droppedVersions: report.droppedVersions.map(stateToJson) };
}

/** Null where the path does not exist. */
export function statToJson(stat: Stat | undefined) {
  if (!stat) return null;
  const { kind, size, mode, mtime, target } = stat;
  return { kind, size, mode, mtime: new Date(mtime), target };
}
