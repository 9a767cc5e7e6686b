import { FfsError } from '@ffs/core';
import { buildLink, type Link, parseLink } from '@ffs/stores/browser';
import { Cloud, FolderOpen, FolderPen } from 'lucide-react';
import { useState } from 'react';
import { pickFiles } from '../files/uploads.tsx';
import { partMissing } from '../offline/part-missing.ts';
import { prefer } from '../preferences.ts';
import { isFlickr, simulatorOf } from '../session/link.ts';
import type { Target } from '../session/target.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/fields.tsx';
import { useAttempt } from '../ui/hooks.ts';
import { lazily } from '../ui/lazily.tsx';
import { ErrorNote } from '../ui/states.tsx';
import { GatePage } from './GatePage.tsx';

const BucketPage = lazily(() => import('./BucketPage.tsx'));

/** What was typed, as a link to this app. A pasted link is opened here, so its own site never sees the password. */
function linkFrom(text: string, here: Link): Link {
  const typed = parseLink(/^[\w-]+(\.[\w-]+)+(\/|$)/.test(text) ? `https://${text}` : text);
  if (typed.pairing) return { ...typed, appUrl: here.appUrl };
  if (/^\d+@N\d+$/.test(text)) return { ...here, store: `flickr:${text}` };
  if (!/^(flickr:.|pool:.|https?:\/\/.)/i.test(typed.appUrl)) {
    throw new FfsError(
      'usage',
      'Enter flickr:USER, the address of a photostream or of a published site, or a link from FFS.',
    );
  }
  const store = typed.store?.includes(':') ? typed.store : typed.appUrl;
  const inherited = store === here.store ? here : { flickrUrl: simulatorOf(here) };
  return { ...inherited, ...typed, appUrl: here.appUrl, store };
}

interface StartPageProps {
  onLink(link: string): void;
  onTarget(target: Target): void;
}

export default function StartPage({ onLink, onTarget }: StartPageProps) {
  const here = { ...parseLink(location.href), pairing: undefined };
  const [bucket, setBucket] = useState<string>();
  const [text, setText] = useState(here.store ?? '');
  const { error, attempt } = useAttempt();
  const needsKey =
    /^\d+@N\d+$/.test(text.trim()) || isFlickr(text.trim().replace(/^(?=(www\.)?flickr\.com)/, 'https://'));

  async function open(form: FormData) {
    if (text.trim().startsWith('s3:')) return setBucket(text.trim());
    const link = linkFrom(text.trim(), here);
    if (needsKey) link.apiKey = (form.get('key') as string).trim();
    if (!link.share && !link.pairing) prefer({ lastStore: buildLink(link) });
    onLink(buildLink(link));
  }

  async function chooseFolder() {
    const files = await pickFiles(true);
    if (files.length > 0)
      onTarget({ source: { kind: 'folder', files }, label: files[0].webkitRelativePath.split('/')[0] });
  }

  async function keepInFolder() {
    const handle = await showDirectoryPicker({ id: 'ffs', mode: 'readwrite' }).catch((error) => {
      if (error.name !== 'AbortError') throw error;
    });
    if (handle)
      onTarget(await (await import('./writable-folder.ts').catch(partMissing)).folderTarget(handle));
  }

  if (bucket !== undefined)
    return <BucketPage address={bucket} onTarget={onTarget} onBack={() => setBucket(undefined)} />;
  return (
    <GatePage title="Open your files" onSubmit={(form) => attempt(() => open(form))}>
      <p className="lead">FFS keeps files encrypted inside PNG images. Say where the images are.</p>
      <Field
        label="Address or link"
        placeholder="flickr.com/photos/you"
        hint="A Flickr account, a published site, a public bucket, or a share or pairing link."
        inputMode="url"
        required
        autoFocus
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      {needsKey && (
        <Field
          label="Flickr API key"
          name="key"
          required
          defaultValue={here.apiKey}
          hint="The key, not the secret, that you made for “ffs flickr login”. This browser remembers it."
        />
      )}
      <ErrorNote error={error} />
      <Button type="submit" tone="primary">
        Continue
      </Button>
      <p className="or">or</p>
      <Button icon={Cloud} onClick={() => setBucket(text.trim())}>
        Use a bucket
      </Button>
      {'showDirectoryPicker' in window && (
        <Button icon={FolderPen} onClick={() => attempt(keepInFolder)}>
          Use a folder on this device
        </Button>
      )}
      <p className="hint">To start a new volume, or to change one that is there.</p>
      <Button icon={FolderOpen} onClick={chooseFolder}>
        Choose a folder of images
      </Button>
      <p className="hint">Such as an account export. It is only read, and nothing is uploaded.</p>
    </GatePage>
  );
}
