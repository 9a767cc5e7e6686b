import { recordPool, wholePoolOf } from '@ffs/client';
import { forgetCredentials, sealCredentials } from '@ffs/client/node';
import { FfsError } from '@ffs/core';
import type { CommonOptions } from '../frame/command.ts';
import { ownerPassword } from '../frame/device.ts';
import { readNewPassword } from '../frame/new-password.ts';
import { quote } from '../frame/quote.ts';
import { withVolume } from '../frame/session.ts';
import { formatCount } from '../frame/units.ts';

export async function keepCredentials(
  address: string,
  options: CommonOptions & { forget?: boolean; force?: boolean },
) {
  const access = { ...options, keepSealed: true };
  await withVolume(address, access, {}, async (session) => {
    const { volume, secret, out } = session;
    const { note } = session.whole;
    const pool = wholePoolOf(session.whole.found);
    async function record(sealedCredentials?: string) {
      await recordPool(pool, volume, { ...note, sealedCredentials });
      // This machine must read the new note, or its next copy would suspect a new member.
      await volume.refresh();
    }
    if (options.forget) {
      await record();
      if (options.trace) await forgetCredentials(pool.definition);
      return out.summary({ members: [] }, [
        'The volume holds no credentials now. Revoke them too, if someone may have read them.',
      ]);
    }
    const found = await pool.memberCredentials();
    const missing = pool.definition.members.filter((member) => !found.has(member.address));
    if (missing.length > 0) {
      throw new FfsError(
        'unreachable',
        `${quote(missing[0].address)} does not answer, so its credentials are unknown.`,
      );
    }
    const signedIn = [...found].flatMap(([member, variables]) =>
      variables ? [[member, variables] as const] : [],
    );
    const password = await readNewPassword(ownerPassword(options.ownerPasswordFile), {
      store: pool,
      force: options.force,
      out,
    });
    if (password.normalize() === secret.password?.normalize()) {
      throw new FfsError(
        'usage',
        "The owner password must differ from the volume's, which is typed into browsers.",
      );
    }
    await record(await sealCredentials(password, Object.fromEntries(signedIn)));
    out.summary({ members: signedIn.map(([member]) => member) }, [
      `The volume now holds the credentials of ${formatCount(signedIn.length, 'member')}, sealed under the owner password.`,
    ]);
  });
}
