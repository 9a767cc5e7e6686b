import { forgetPairings } from '../session/forget.ts';
import type { PairingLink } from '../session/target.ts';
import { FormDialog } from '../ui/Dialog.tsx';

export default function ForgetDialog({ link, onClose }: { link: PairingLink; onClose(): void }) {
  const forget = async () => forgetPairings(link.appUrl);
  return (
    <FormDialog title="Forget this device?" verb="Forget" danger onSubmit={forget} onClose={onClose}>
      <p>
        This browser drops its keys to this store and to any other. Your files stay there. Changes that are
        not stored yet wait here, encrypted, until it is paired again.
      </p>
    </FormDialog>
  );
}
