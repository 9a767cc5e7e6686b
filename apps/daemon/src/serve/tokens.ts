import { createHmac, randomBytes } from 'node:crypto';
import { tokenOfRun } from '@ffs/stores/relay-protocol';

/** Each run has its own token. An open tab works out the next run's from the ticket, which is in no link. */
export interface Tokens {
  ticket: string;
  /** Random and public. Nobody can know it before the run starts. */
  run: string;
  token: string;
}

/** A ticket holds for one store on one port, so a program that takes the port between two runs learns no token. */
export async function makeTokens(
  secret: Uint8Array,
  address: string | undefined,
  port: number,
): Promise<Tokens> {
  const ticket = createHmac('sha256', secret).update(`${port} ${address}`).digest('base64url');
  const run = randomBytes(32).toString('base64url');
  return { ticket, run, token: await tokenOfRun(ticket, run) };
}
