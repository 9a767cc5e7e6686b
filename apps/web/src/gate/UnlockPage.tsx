import { hasCode } from '@ffs/core';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import type { Ending, Session, Vault } from '../session/session.ts';
import type { PairingLink, Target } from '../session/target.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { AccountField, PasswordField } from '../ui/fields.tsx';
import { useAttempt } from '../ui/hooks.ts';
import { lazily } from '../ui/lazily.tsx';
import { Name } from '../ui/Name.tsx';
import { useObservable } from '../ui/observable.ts';
import { ErrorNote, Note } from '../ui/states.tsx';
import { GatePage } from './GatePage.tsx';
import { StoreChip, Submit } from './parts.tsx';

const AboutPairing = lazily(() => import('./AboutPairing.tsx'));
const ForgetDialog = lazily(() => import('./ForgetDialog.tsx'));

function MembersQuestion({ vault }: { vault: Vault }) {
  const question = useObservable(vault.question);
  if (!question) return null;
  return (
    <Dialog title="This volume is in a pool" onClose={() => question.answer(false)}>
      <p>It also keeps images at these addresses. Without them, some files may not open.</p>
      <ul className="changes">
        {question.addresses.map((address) => (
          <li key={address}>
            <Name>{address}</Name>
          </li>
        ))}
      </ul>
      <footer>
        <Button onClick={() => question.answer(false)}>Use only this store</Button>
        <Button tone="primary" data-first onClick={() => question.answer(true)}>
          Contact them
        </Button>
      </footer>
    </Dialog>
  );
}

/** It takes no password, since that may be what is lost. */
function Forget({ link }: { link: PairingLink }) {
  const [isAsking, setAsking] = useState(false);
  return (
    // The dialog's form must neither lie in the page's nor submit it.
    <div className="asides" onSubmit={(event) => event.stopPropagation()}>
      <button type="button" className="link" onClick={() => setAsking(true)}>
        Forget this device
      </button>
      {isAsking && createPortal(<ForgetDialog link={link} onClose={() => setAsking(false)} />, document.body)}
    </div>
  );
}

function Refusal({ error, target: { share, source, label } }: { error: unknown; target: Target }) {
  if (hasCode(error, 'no-volume') && error.reason === 'no-images') {
    return (
      <Note tone="error">
        <strong>
          There are no FFS images in <Name>{label}</Name>.
        </strong>{' '}
        The password is not the cause.{' '}
        {source.kind.endsWith('folder')
          ? 'Choose the folder that holds the PNG files.'
          : 'Check the address.'}
      </Note>
    );
  }
  if (hasCode(error, 'unreachable') && error.reason === 'images-missing') {
    return (
      <Note tone="error">
        <strong>The images are missing.</strong> {error.message}
      </Note>
    );
  }
  if (!share || !hasCode(error, 'no-volume')) return <ErrorNote error={error} />;
  return (
    <Note tone="error">
      <strong>This link does not open.</strong>{' '}
      {error.reason === 'share-password' ? 'The password is wrong.' : 'It may have been revoked.'} Ask whoever
      sent it.
    </Note>
  );
}

/** Why the page shows, other than for a first visit. */
export type Occasion = 'asked' | 'idle' | 'idle-after-failure' | 'taken' | Ending;

const EXPLANATIONS: Partial<Record<Occasion, string>> = {
  idle: 'FFS locked itself, because nothing happened for a while.',
  'idle-after-failure':
    'FFS locked itself. Before that, a transfer failed or left files out, so check its result and repeat it.',
  revoked: 'This share has been closed, because its owner revoked the link or took its images away.',
  rekeyed: 'After a rekey, only the new password or the new recovery key opens this volume.',
  'rolled-back': 'Unlocking opens the older state that the store holds now.',
  taken: 'A volume has been made in this store meanwhile, perhaps in another tab. Open it with its password.',
};

interface UnlockPageProps {
  vault: Vault;
  target: Target;
  occasion?: Occasion;
  onOpened(session: Session): void;
  onLeave(): void;
  /** Set if this browser began to make a volume here, and has not opened it. */
  onMakeAgain?(): void;
}

export function UnlockPage({ vault, target, occasion, onOpened, onLeave, onMakeAgain }: UnlockPageProps) {
  const { share, label, foreign, source, pairingLink } = target;
  const isPairing = source.kind === 'paired' && source.isNew;
  const asks = !share || share.needsPassword;
  const locked = occasion === 'asked' || occasion === 'idle' || occasion === 'idle-after-failure';
  const explanation = occasion && EXPLANATIONS[occasion];
  const [recovering, setRecovering] = useState(false);
  const field = useRef<HTMLInputElement>(null);
  const { busy, error, attempt } = useAttempt();
  const open = (password?: string) =>
    attempt(() =>
      vault.open(share ? { shareToken: share.token, password } : { password: password ?? '' }).then(onOpened),
    );

  const openUnasked = useEffectEvent(() => asks || occasion === 'revoked' || open());
  useEffect(() => void openUnasked(), []);
  useEffect(() => {
    if (error) field.current?.select();
  }, [error]);

  return (
    <GatePage
      title={
        share ? 'Shared with you' : locked ? 'Locked' : isPairing ? 'Pair this device' : 'Unlock your files'
      }
      onSubmit={(form) => open(asks ? (form.get('password') as string) : undefined)}
    >
      <StoreChip target={target} />
      {explanation && <Note>{explanation}</Note>}
      {foreign && asks && (
        <Note tone="warning">
          This link names another store than this site’s own. Go on only if you expected that.
        </Note>
      )}
      {asks && <AccountField account={share ? `Share in ${label}` : label} />}
      {asks && (
        <PasswordField
          key={String(recovering)}
          ref={field}
          label={recovering ? 'Recovery key' : 'Password'}
          name="password"
          autoComplete={recovering ? 'off' : 'current-password'}
          required
          autoFocus
          hint={recovering && 'You were given it when the volume was made.'}
        />
      )}
      <Refusal error={error} target={target} />
      {onMakeAgain && hasCode(error, 'no-volume') && (
        <Note action={<Button onClick={onMakeAgain}>Make it again</Button>}>
          This browser began to make a volume here, and was cut short.
        </Note>
      )}
      <Submit vault={vault} busy={busy}>
        {asks ? 'Unlock' : 'Try again'}
      </Submit>
      {isPairing && <AboutPairing />}
      <p className="asides">
        {!share && (
          <button type="button" className="link" onClick={() => setRecovering(!recovering)}>
            {recovering ? 'Use a password' : 'Forgot it?'}
          </button>
        )}
        <button type="button" className="link" onClick={onLeave}>
          Open another store
        </button>
      </p>
      {pairingLink && !isPairing && <Forget link={pairingLink} />}
      <MembersQuestion vault={vault} />
    </GatePage>
  );
}
