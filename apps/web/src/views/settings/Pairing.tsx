import { buildLink } from '@ffs/stores/browser';
import { QrCode } from 'lucide-react';
import { encode } from 'uqr';
import AboutPairing from '../../gate/AboutPairing.tsx';
import ForgetDialog from '../../gate/ForgetDialog.tsx';
import { useWorkspace } from '../../shell/workspace.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Field } from '../../ui/fields.tsx';
import { useAttempt } from '../../ui/hooks.ts';
import { ErrorNote, Note } from '../../ui/states.tsx';
import { LinkFooter } from '../LinkFooter.tsx';
import { Card } from '../layout.tsx';

/** No phone reads a larger code off a screen. */
const MAX_QR_CHARACTERS = 2000;
const ON_THIS_COMPUTER = /^file:|\/\/(localhost|127\.0\.0\.1)[:/]/;

function Code({ text }: { text: string }) {
  const { data, size } = encode(text, { border: 4 });
  const path = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : '')));
  return (
    <svg className="qr-code" viewBox={`0 0 ${size} ${size}`} role="img" aria-label="QR code of the link">
      <path d={path.join('')} />
    </svg>
  );
}

function PairDialog({ link, onClose }: { link: string; onClose(): void }) {
  return (
    <Dialog title="Pair another device" onClose={onClose}>
      {ON_THIS_COMPUTER.test(link) && (
        <Note tone="warning">
          Other devices cannot reach this copy of the app. Paste the link on the start page of one that they
          can.
        </Note>
      )}
      {link.length <= MAX_QR_CHARACTERS && <Code text={link} />}
      <Field
        label="Pairing link"
        value={link}
        readOnly
        onFocus={({ target }) => target.select()}
        hint="Scan the code or open the link there, and type the password."
      />
      <AboutPairing />
      <LinkFooter link={link} onClose={onClose} />
    </Dialog>
  );
}

function PairThroughDaemon() {
  const workspace = useWorkspace();
  const { api, session } = workspace;
  const { appUrl = location.href, publicSource } = session.target;
  const { busy, error, attempt } = useAttempt();
  async function pair() {
    const { pairing, address } = (await api.pairAnother()) ?? {};
    const { address: store = address, apiKey, flickrUrl } = publicSource ?? {};
    workspace.show((close) => (
      <PairDialog link={buildLink({ appUrl, store, apiKey, flickrUrl, pairing })} onClose={close} />
    ));
  }
  return (
    <Card
      title="Pairing"
      lead={
        <>
          A phone can write with this computer’s keys to the store. Only <code>ffs serve STORE --pair</code>{' '}
          gives them out.
        </>
      }
    >
      <ErrorNote error={error} />
      <div className="buttons">
        <Button icon={QrCode} busy={busy} onClick={() => attempt(pair)}>
          Pair another device
        </Button>
      </div>
    </Card>
  );
}

function HowToPair() {
  const { facts, target } = useWorkspace().session;
  const command = <code>ffs link STORE --write</code>;
  if (target.source.kind === 'relay')
    return /^(s3|flickr):/.test(facts.address) ? <PairThroughDaemon /> : null;
  if (target.source.kind !== 'public' || facts.format === 'share') return null;
  return (
    <Card
      title="Pairing"
      lead={
        <>
          This device can only read. To let it write, open the link from {command} or from a paired device’s
          Settings, or choose “Use a bucket” on the start page.
        </>
      }
    />
  );
}

export function Pairing() {
  const workspace = useWorkspace();
  const { session } = workspace;
  const { pairingLink } = session.target;
  if (!pairingLink) return <HowToPair />;

  // A change of the password renews the link.
  const pair = () =>
    workspace.show((close) => (
      <PairDialog link={buildLink(session.target.pairingLink ?? pairingLink)} onClose={close} />
    ));
  const forget = () => workspace.show((close) => <ForgetDialog link={pairingLink} onClose={close} />);
  return (
    <Card title="Pairing" lead="This browser keeps the keys to the store.">
      <AboutPairing />
      <div className="buttons">
        <Button icon={QrCode} onClick={pair}>
          Pair another device
        </Button>
        <Button onClick={forget}>Forget this device</Button>
      </div>
    </Card>
  );
}
