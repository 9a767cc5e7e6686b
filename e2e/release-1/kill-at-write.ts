// Loaded before the command: kills it just before its nth change to the folder store.
import promises from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';

const { KILL_IN: store = '', KILL_AT } = process.env;
let left = Number(KILL_AT);

function counting<Rest extends unknown[]>(change: (path: string, ...rest: Rest) => Promise<void>) {
  return (path: unknown, ...rest: Rest) => {
    if (String(path).startsWith(store) && left-- === 0) process.kill(process.pid, 'SIGKILL');
    return change(path as string, ...rest);
  };
}

promises.rename = counting(promises.rename);
promises.unlink = counting(promises.unlink);
syncBuiltinESMExports();
