import { FfsError, openWithPassword, sealWithPassword } from '@ffs/core';
import { nodePlatform } from '@ffs/core/node';
import type { Credentials } from '@ffs/stores';

export type MemberCredentials = Record<string, Credentials>;

/** Other variables, such as PATH, are not a volume's to set. */
const SIGN_IN_VARIABLE =
  /^(AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN|REGION)$|FFS_FLICKR_|RCLONE_CONFIG_.+_)/;

export async function sealCredentials(password: string, credentials: MemberCredentials): Promise<string> {
  const sealed = await sealWithPassword(nodePlatform, password, Buffer.from(JSON.stringify(credentials)));
  return Buffer.from(sealed).toString('base64');
}

export async function unsealCredentials(password: string, sealed: string): Promise<MemberCredentials> {
  const plain = await openWithPassword(nodePlatform, password, Buffer.from(sealed, 'base64'));
  if (!plain) throw new FfsError('no-volume', "That is not the pool's owner password. Nothing was changed.");
  const credentials: MemberCredentials = JSON.parse(Buffer.from(plain).toString());
  for (const variables of Object.values(credentials)) {
    for (const name of Object.keys(variables)) if (!SIGN_IN_VARIABLE.test(name)) delete variables[name];
  }
  return credentials;
}
