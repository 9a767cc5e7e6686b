import { wholePoolOf } from '@ffs/client';
import { formatPool, isPool, type MemberReport, type PoolStore } from '@ffs/stores';
import type { CommonOptions } from '../frame/command.ts';
import { EXIT, raiseExitStatus } from '../frame/exit.ts';
import { Output, table } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { withStore } from '../frame/store.ts';
import { formatSize } from '../frame/units.ts';
import { withFoundVolume } from './find.ts';

function statusRow({
  address,
  problem,
  writable,
  images = 0,
  usedBytes = 0,
  freeBytes,
  quota,
}: MemberReport): string[] {
  const size = (bytes: number | undefined) => (bytes === undefined ? '-' : formatSize(bytes));
  if (problem) return [quote(address), 'away', '-', '-', '-', size(quota)];
  return [
    quote(address),
    writable ? 'ok' : 'read-only',
    String(images),
    size(usedBytes),
    size(freeBytes),
    size(quota),
  ];
}

async function showMembers(pool: PoolStore, out: Output): Promise<void> {
  const members = await pool.report();
  out.endProgress();
  const head = ['Member', 'State', 'Images', 'Used', 'Free', 'Quota'];
  out.report(
    { name: pool.definition.name, members, address: formatPool(pool.definition) },
    table([head, ...members.map(statusRow)], [2, 3, 4, 5]),
  );
  if (members.some(({ problem }) => problem)) raiseExitStatus(EXIT.store);
}

/** A pool that this machine knows by name needs no password. */
export async function showPool(address: string, options: CommonOptions): Promise<void> {
  const shown = await withStore(address, options, {}, async (store) => {
    if (isPool(store)) await showMembers(store, new Output(options));
    return isPool(store);
  });
  if (!shown)
    await withFoundVolume(address, options, (found) => showMembers(wholePoolOf(found), new Output(options)));
}
