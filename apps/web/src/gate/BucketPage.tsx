import { FfsError } from '@ffs/core';
import { checkBuckets, holdsNoVolume, openDirectStore } from '@ffs/stores/direct';
import { type BucketAddress, formatBucket, parseAddress, type StoreAccess } from '@ffs/stores/portable';
import type { Target } from '../session/target.ts';
import { Button } from '../ui/Button.tsx';
import { Field, PasswordField } from '../ui/fields.tsx';
import { useAttempt } from '../ui/hooks.ts';
import { ErrorNote } from '../ui/states.tsx';
import AboutPairing from './AboutPairing.tsx';
import { GatePage } from './GatePage.tsx';

function accessFrom(form: FormData): StoreAccess {
  const text = (name: string) => String(form.get(name)).trim();
  const [endpoint, region] = [text('endpoint'), text('region')];
  const path = text('bucket').replace(/^s3:\/\//, '');
  if (!/^[\w.-]+(\/[^?]*)?$/.test(path))
    throw new FfsError('usage', 'Give the bucket by its name, such as my-bucket or my-bucket/vault.');
  if (!/^[\w-]*$/.test(region)) throw new FfsError('usage', 'A region looks like eu-west-1.');
  if (!endpoint && !region) throw new FfsError('usage', 'Give the endpoint, or for Amazon S3 the region.');
  if (!/^[!-~]+$/.test(text('id') + text('secret')))
    throw new FfsError('usage', 'A key holds a space or another stray character. Copy it again.');
  const settings =
    endpoint && `?${new URLSearchParams({ endpoint: endpoint.replace(/^(?!\w+:\/\/)/, 'https://') })}`;
  const where = parseAddress(`s3://${path}${settings}`) as BucketAddress;
  // Some hosts show a bucket's own address where others show the endpoint.
  const suffix = `/${where.bucket}`;
  if (where.endpoint && new URL(where.endpoint).pathname === suffix)
    where.endpoint = new URL(where.endpoint).origin;
  const address = formatBucket(where);
  const keys = { AWS_ACCESS_KEY_ID: text('id'), AWS_SECRET_ACCESS_KEY: text('secret'), AWS_REGION: region };
  return { address, credentials: { [address]: keys } };
}

function bucketAt(address: string): BucketAddress | undefined {
  try {
    const where = parseAddress(address);
    return where.kind === 's3' ? where : undefined;
  } catch {
    return undefined;
  }
}

interface BucketPageProps {
  /** Fills in the form, if it is a bucket's. */
  address: string;
  onTarget(target: Target): void;
  onBack(): void;
}

export default function BucketPage({ address, onTarget, onBack }: BucketPageProps) {
  const known = bucketAt(address);
  const { busy, error, attempt } = useAttempt();

  async function connect(form: FormData) {
    const access = accessFrom(form);
    await checkBuckets(access);
    const store = await openDirectStore(access);
    const isEmpty = () => holdsNoVolume(store);
    const fresh = (await isEmpty()) ? { public: !!(await store.publicSource?.()), isEmpty } : undefined;
    onTarget({ source: { kind: 'keys', access }, label: access.address, fresh });
  }

  return (
    <GatePage title="Use a bucket" onSubmit={(form) => attempt(() => connect(form))}>
      <p className="lead">
        Make a bucket at Amazon S3 or a service like it, and keys for that bucket alone. It can stay private.
      </p>
      <Field
        label="Endpoint"
        name="endpoint"
        inputMode="url"
        placeholder="s3.example.com"
        hint="Leave it empty for Amazon S3."
        defaultValue={known?.endpoint}
      />
      <Field
        label="Bucket"
        name="bucket"
        required
        placeholder="my-bucket/vault"
        defaultValue={known && `${known.bucket}/${known.prefix}`.replace(/\/$/, '')}
      />
      <Field label="Region" name="region" hint="If the service names one." defaultValue={known?.region} />
      <Field label="Access key ID" name="id" required />
      <PasswordField label="Secret access key" name="secret" required />
      <ErrorNote error={error} />
      <Button type="submit" tone="primary" busy={busy}>
        {busy ? 'Checking the bucket…' : 'Continue'}
      </Button>
      <AboutPairing lead="This pairs the device: it keeps the keys until you have it forget them." />
      <p className="asides">
        <button type="button" className="link" onClick={onBack}>
          Back
        </button>
      </p>
    </GatePage>
  );
}
