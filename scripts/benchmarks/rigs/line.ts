import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import type { World } from '../../../e2e/web/support/world.ts';
import { Line } from '../../../packages/flickr-sim/src/traffic.ts';

export interface Throttle {
  /** Each way, for all connections together. */
  mbit: number;
  roundTripMs: number;
}

function forward(from: Socket, to: Socket, line: Line, { mbit, roundTripMs }: Throttle): void {
  const onArrival = (action: () => void) => setTimeout(action, roundTripMs / 2);
  let carried = Promise.resolve();
  from.on('data', (piece) => {
    from.pause();
    carried = line.carry(piece.length, mbit).then(() => {
      onArrival(() => to.write(piece));
      from.resume();
    });
  });
  from.on('end', () => carried.then(() => onArrival(() => to.end())));
  from.on('error', () => to.destroy());
}

/** A slow line to a server on loopback. It gives the address to use in the server's place. */
export async function throttled(world: World, endpoint: string, throttle: Throttle): Promise<string> {
  const [up, down] = [new Line(), new Line()];
  const sockets = new Set<Socket>();
  const options = { allowHalfOpen: true, noDelay: true };
  const server = createServer(options, (client) => {
    const upstream = connect({ ...options, host: '127.0.0.1', port: Number(new URL(endpoint).port) });
    for (const socket of [client, upstream]) sockets.add(socket.on('close', () => sockets.delete(socket)));
    forward(client, upstream, up, throttle);
    forward(upstream, client, down, throttle);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  world.own({
    async close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
