import type { ShareInfo } from '@ffs/core';
import { buildLink } from '@ffs/stores/browser';
import { useEffect, useState } from 'react';
import { checkPassword } from '../gate/NewPassword.tsx';
import type { Target } from '../session/target.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Field, PasswordField } from '../ui/fields.tsx';
import { useAttempt } from '../ui/hooks.ts';
import { Name } from '../ui/Name.tsx';
import { ErrorNote, Note } from '../ui/states.tsx';
import type { Entry } from '../worker/types.ts';
import { LinkFooter } from './LinkFooter.tsx';

/** Undefined where no outsider can reach the store. The link never holds the daemon's token. */
export function linkOf({ publicSource, appUrl }: Target, { token }: ShareInfo): string | undefined {
  if (!publicSource) return undefined;
  const { address, apiKey, flickrUrl } = publicSource;
  return buildLink({ appUrl: appUrl ?? location.href, store: address, apiKey, flickrUrl, share: token });
}

/** Says why links would not work for other people, if they would not. */
export function ReachNote() {
  const { publicSource, appUrl, source } = useWorkspace().session.target;
  const isDaemon = source.kind === 'relay';
  if (source.kind === 'folder' || (publicSource && (appUrl || !isDaemon))) return null;
  return (
    <Note tone="warning">
      {publicSource ? (
        <>
          Links open the app on this computer, which other people cannot reach. Put the app on a web host with{' '}
          <code>ffs publish</code>, and tell <code>ffs link</code> its address.
        </>
      ) : (
        <>
          Nobody else can reach this store, so a link to it would not open. To share from it, run{' '}
          <code>ffs share create STORE PATH --publish DIR</code> and put DIR on a web host.
        </>
      )}
    </Note>
  );
}

interface ShareProps {
  entry: Pick<Entry, 'name' | 'path'>;
  /** The files of that folder which the link is to show, if not all. */
  only?: string[];
  onClose(): void;
}

export default function ShareDialog({ entry, only, onClose }: ShareProps) {
  const subject = only ? entry.name : `“${entry.name}”`;
  const { steps, session } = useWorkspace();
  const { target } = session;
  const [closed] = useState(() => new AbortController());
  useEffect(() => () => closed.abort(), [closed]);
  const [share, setShare] = useState<ShareInfo>();
  const { busy, error, submitting } = useAttempt();
  const link = share && linkOf(target, share);

  async function create(form: FormData) {
    const options = {
      only,
      follow: form.has('follow'),
      password: (form.get('password') as string) || undefined,
    };
    // A link is made only on a store that strangers can reach.
    if (options.password) await checkPassword(options.password, true);
    setShare(await steps.share(`Share ${subject}`, entry.path, options, closed.signal));
  }

  return (
    <Dialog title={<Name>{`Share ${subject}`}</Name>} onClose={onClose}>
      <ReachNote />
      {link && (
        <>
          <Field
            label="Link"
            value={link}
            readOnly
            autoFocus
            onFocus={({ target }) => target.select()}
            hint={`Anyone with this link${share.hasPassword ? ' and its password' : ''} can read this, and nothing else in the volume.`}
          />
          <LinkFooter link={link} onClose={onClose} />
        </>
      )}
      {!link && target.publicSource && (
        <form className="stack" onSubmit={submitting(create)}>
          {!only && (
            <label className="choice">
              <input type="checkbox" name="follow" data-first />
              <span>
                Show later changes too
                <small>Otherwise the link always shows what is here now.</small>
              </span>
            </label>
          )}
          <PasswordField
            label="Password for the link (optional)"
            name="password"
            autoComplete="new-password"
          />
          <ErrorNote error={error} />
          <footer>
            <Button onClick={onClose}>Cancel</Button>
            <Button type="submit" tone="primary" busy={busy}>
              Create link
            </Button>
          </footer>
        </form>
      )}
    </Dialog>
  );
}
