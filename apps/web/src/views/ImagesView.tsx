import type { ImageInfo } from '@ffs/core';
import { Eye } from 'lucide-react';
import { useCallback, useEffect, useRef, useState } from 'react';
import { formatBytes, formatCount, formatDate, formatMoment } from '../format.ts';
import { useRoute, useVolume, useWorkspace } from '../shell/workspace.ts';
import { blobAddress } from '../streams/read.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { useLoad } from '../ui/hooks.ts';
import { Name } from '../ui/Name.tsx';
import { NextStepOffer } from '../ui/NextStepOffer.tsx';
import { Await, Note } from '../ui/states.tsx';
import type { FileImages } from '../worker/manage.ts';
import { List, Page } from './layout.tsx';

/** Larger images are fetched only when they are opened. */
const SHOWN_BYTES = 2 << 20;

const ROLES: Record<ImageInfo['role'], string> = {
  key: 'Key slot',
  commit: 'Commit',
  data: 'Data',
  parity: 'Parity',
  share: 'Share',
  note: 'Pool note',
  other: 'Not this volume’s',
};

function usePicture(locator: string, wanted: boolean) {
  const { api } = useWorkspace();
  return useLoad(
    useCallback(
      async (signal) => (wanted ? blobAddress(await api.image(locator, signal), signal) : undefined),
      [api, locator, wanted],
    ),
  );
}

function ImageDialog({ image, onClose }: { image: ImageInfo; onClose(): void }) {
  const facts = {
    Name: image.name,
    Label: image.label,
    Uploaded: formatMoment(image.time),
    Size: image.size === undefined ? undefined : formatBytes(image.size),
    Member: image.member,
  };
  return (
    <Dialog title={ROLES[image.role]} onClose={onClose}>
      <Await loaded={usePicture(image.locator, true)}>
        {(url) => <img className="noise" src={url} alt="What the host stores" />}
      </Await>
      <dl className="facts">
        {Object.entries(facts).map(
          ([term, value]) =>
            value && (
              <div key={term}>
                <dt>{term}</dt>
                <dd>
                  <Name>{value}</Name>
                </dd>
              </div>
            ),
        )}
      </dl>
    </Dialog>
  );
}

function Tile({ image, holds }: { image: ImageInfo; holds: boolean }) {
  const workspace = useWorkspace();
  const ref = useRef<HTMLLIElement>(null);
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setSeen(true),
    );
    observer.observe(ref.current as HTMLElement);
    return () => observer.disconnect();
  }, []);
  const bytes = image.size ?? (image.width ?? Number.NaN) * (image.height ?? Number.NaN) * 3;
  const url = usePicture(image.locator, seen && bytes <= SHOWN_BYTES).value;
  return (
    <li ref={ref} className={holds ? 'holds' : undefined}>
      <button
        type="button"
        onClick={() => workspace.show((close) => <ImageDialog image={image} onClose={close} />)}
      >
        <span className="tile">{url ? <img className="noise" src={url} alt="" /> : <Eye />}</span>
        {holds && <span className="badge added">Holds the file</span>}
        <span>
          <strong>{ROLES[image.role]}</strong> {bytes > 0 && <small>{formatBytes(bytes)}</small>}
        </span>
        <small>{formatDate(image.time)}</small>
      </button>
    </li>
  );
}

function FileNote({ path, file, total }: { path: string; file: FileImages; total: number }) {
  const { router, session } = useWorkspace();
  const { labels, availability, size } = file;
  const share = `${formatCount(labels.length)} of ${formatCount(total, 'image')}`;
  const rest = labels.length > 0 ? ` The rest of it is held by ${share}.` : '';
  const unheld =
    size === 0
      ? 'is empty, so no image holds it.'
      : 'is in no image: it holds only zeros, or is not stored yet.';
  const [tone, text] = {
    stored: ['info', labels.length > 0 ? `is held by ${share}.` : unheld] as const,
    rebuildable: [
      'warning',
      `misses an image that held it, but can be read thanks to redundancy.${rest}`,
    ] as const,
    lost: ['error', `is lost: an image that held it is missing from the store.${rest}`] as const,
  }[availability];
  return (
    <Note
      tone={tone}
      action={<Button onClick={() => router.go({ view: 'images', path: '/' })}>Clear</Button>}
    >
      <strong>
        <Name>{path}</Name>
      </strong>{' '}
      {text}
      {availability !== 'stored' && <NextStepOffer next={session.facts.has.upkeep ? 'repair' : 'check'} />}
    </Note>
  );
}

export function ImagesView() {
  const { api } = useWorkspace();
  const { path, at } = useRoute();
  const loaded = useVolume(
    useCallback(async () => {
      const [images, file] = await Promise.all([
        api.images(),
        path === '/' ? undefined : api.imagesOf({ path, at }),
      ]);
      const holding = new Set(file?.labels);
      const rank = ({ label }: ImageInfo) => Number(holding.has(label));
      return { file, holding, images: images.sort((a, b) => rank(b) - rank(a) || b.time - a.time) };
    }, [api, path, at]),
  );
  return (
    <Page
      title="Images"
      lead="All that the host sees: pictures of noise, with their sizes and dates. Only your key tells what each is for."
    >
      <Await loaded={loaded}>
        {({ images, holding, file }) => (
          <>
            {file ? (
              <FileNote path={path} file={file} total={images.length} />
            ) : (
              <p className="lead">{formatCount(images.length, 'image')} in the store</p>
            )}
            <List values={images} className="tiles">
              {(image) => <Tile key={image.locator} image={image} holds={holding.has(image.label)} />}
            </List>
          </>
        )}
      </Await>
    </Page>
  );
}
