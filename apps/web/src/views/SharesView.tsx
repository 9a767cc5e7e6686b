import type { ShareInfo } from '@ffs/core';
import { ExternalLink, Link, LockKeyhole } from 'lucide-react';
import { useCallback } from 'react';
import { formatDate } from '../format.ts';
import { useVolume, useWorkspace } from '../shell/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { FormDialog } from '../ui/Dialog.tsx';
import { CopyButton } from '../ui/fields.tsx';
import { Name } from '../ui/Name.tsx';
import { Await, Empty } from '../ui/states.tsx';
import { tellOfKeptImages } from './kept.ts';
import { Card, Item, List, Page } from './layout.tsx';
import { linkOf, ReachNote } from './ShareDialog.tsx';

function ShareItem({ share }: { share: ShareInfo }) {
  const workspace = useWorkspace();
  const { api, session } = workspace;
  const link = linkOf(session.target, share);
  async function revoke() {
    await workspace.steps.perform('Revoke a link', () => api.revokeShare(share.id));
    tellOfKeptImages(workspace, 'The link has been revoked.').catch(workspace.report);
  }
  const confirm = () =>
    workspace.show((close) => (
      <FormDialog title="Revoke this link?" verb="Revoke" danger onSubmit={revoke} onClose={close}>
        <p>
          The link to <Name>{share.path}</Name> will stop opening. That cannot take back what someone has
          already read or copied.
        </p>
      </FormDialog>
    ));
  const traits = [
    share.follow ? 'Follows changes' : 'Frozen',
    share.hasPassword && 'Password',
    formatDate(share.time),
  ];
  return (
    <Item
      icon={share.hasPassword ? LockKeyhole : Link}
      title={<Name>{share.path}</Name>}
      detail={traits.filter(Boolean).join(' · ')}
    >
      {link && (
        <a
          className="icon-button"
          href={link}
          target="_blank"
          rel="noreferrer"
          aria-label="Open the link"
          title="Open the link"
        >
          <ExternalLink />
        </a>
      )}
      {link && <CopyButton text={link}>Copy link</CopyButton>}
      {session.facts.writable && <Button onClick={confirm}>Revoke</Button>}
    </Item>
  );
}

export function SharesView() {
  const { api, session } = useWorkspace();
  const loaded = useVolume(useCallback(() => api.shares(), [api]));
  return (
    <Page title="Shared" lead="A link opens one file or folder, and nothing else in the volume.">
      <ReachNote />
      <Await loaded={loaded}>
        {(shares) =>
          shares.length > 0 ? (
            <Card title="Links">
              <List values={shares}>{(share) => <ShareItem key={share.id} share={share} />}</List>
            </Card>
          ) : (
            <Empty icon={Link} title="Nothing is shared">
              {session.facts.writable && <p>Select a file or folder, and choose Share.</p>}
            </Empty>
          )
        }
      </Await>
    </Page>
  );
}
