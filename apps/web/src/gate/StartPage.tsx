import { FfsError } from '@ffs/core';
import { buildLink, type Link, parseLink } from '@ffs/stores/browser';
import { FolderOpen } from 'lucide-react';
import { useState } from 'react';
import { pickFiles } from '../files/uploads.tsx';
import { prefer } from '../preferences.ts';
import { isFlickr, simulatorOf } from '../session/link.ts';
import type { Target } from '../session/target.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/fields.tsx';
import { useAttempt } from '../ui/hooks.ts';
import { ErrorNote } from '../ui/states.tsx';
import { GatePage } from './GatePage.tsx';

/** What was typed, as a link to this app. A pasted link is opened here, so its own site never sees the password. */
function linkFrom(text: string, here: Link): Link {
  const typed = parseLink(/^[\w-]+(\.[\w-]+)+(\/|$)/.test(text) ? `https://${text}` : text);
  if (/^\d+@N\d+$/.test(text)) return { ...here, store: `flickr:${text}` };
  if (!/^(flickr:.|pool:.|https?:\/\/.)/i.test(typed.appUrl)) {
    throw new FfsError(
      'usage',
      'Enter flickr:USER, the address of a photostream or of a published site, or a share link.',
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

export function StartPage({ onLink, onTarget }: StartPageProps) {
  const here = parseLink(location.href);
  const [text, setText] = useState(here.store ?? '');
  const { error, attempt } = useAttempt();
  const needsKey =
    /^\d+@N\d+$/.test(text.trim()) || isFlickr(text.trim().replace(/^(?=(www\.)?flickr\.com)/, 'https://'));

  async function open(form: FormData) {
    const link = linkFrom(text.trim(), here);
    if (needsKey) link.apiKey = (form.get('key') as string).trim();
    if (!link.share) prefer({ lastStore: buildLink(link) });
    onLink(buildLink(link));
  }

  async function chooseFolder() {
    const files = await pickFiles(true);
    if (files.length > 0)
      onTarget({ source: { kind: 'folder', files }, label: files[0].webkitRelativePath.split('/')[0] });
  }

  return (
    <GatePage title="Open your files" onSubmit={(form) => attempt(() => open(form))}>
      <p className="lead">FFS keeps files encrypted inside PNG images. Say where the images are.</p>
      <Field
        label="Address or link"
        placeholder="flickr.com/photos/you"
        hint="A Flickr account, a published site, a public bucket or a share link."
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
      <Button icon={FolderOpen} onClick={chooseFolder}>
        Choose a folder of images
      </Button>
      <p className="hint">Such as an account export. It is read where it lies, and nothing is uploaded.</p>
    </GatePage>
  );
}
