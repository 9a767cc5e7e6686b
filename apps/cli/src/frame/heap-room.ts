import { getHeapStatistics, setFlagsFromString } from 'node:v8';

const ROOM_BYTES = 64 * 1024 * 1024;
const LEAST_PERCENT = 50;
const INTERVAL_MS = 1000;

/**
 * Lets the heap grow by a fixed amount between full garbage collections. V8 allows a multiple of the heap's
 * size and counts buffers against that, so with a small heap it collects everything for every 17 MiB read.
 */
export function keepHeapRoom(): void {
  const adjust = () => {
    const percent = Math.round((100 * ROOM_BYTES) / getHeapStatistics().used_heap_size);
    setFlagsFromString(`--heap-growing-percent=${Math.max(percent, LEAST_PERCENT)}`);
  };
  adjust();
  setInterval(adjust, INTERVAL_MS).unref();
}
