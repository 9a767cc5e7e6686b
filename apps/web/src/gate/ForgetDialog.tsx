import { forgetPairing } from '../session/pairings.ts';
import type { PairingLink } from '../session/target.ts';
import { FormDialog } from '../ui/Dialog.tsx';

export function ForgetDialog({ link, onClose }: { link: PairingLink; onClose(): void }) {
  const forget = async () => forgetPairing(link);
  return (
    <FormDialog title="Forget this device?" verb="Forget" danger onSubmit={forget} onClose={onClose}>
      <p>
        This browser drops the keys to the store. Your files stay there. Changes that are not stored yet wait
        here, encrypted, until it is paired again.
      </p>
    </FormDialog>
  );
}
