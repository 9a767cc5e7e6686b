// Apart from `client.ts`, so that only a page that writes loads it.
import { RelayConnection, type RelayPass } from './request.ts';

/** What `keepsDeleted` says of the store that the daemon relays. */
export async function relayKeepsDeleted(baseUrl: string, pass: RelayPass): Promise<string | undefined> {
  return (await new RelayConnection(baseUrl, pass).json<{ kept?: string }>('store/kept')).kept;
}
