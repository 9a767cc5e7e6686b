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
import { Await, Note } from '../ui/states.tsx';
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

export function ImagesView() {
  const { api, router } = useWorkspace();
  const { path, at } = useRoute();
  const loaded = useVolume(
    useCallback(async () => {
      const [images, labels] = await Promise.all([
        api.images(),
        path === '/' ? [] : api.imagesOf({ path, at }),
      ]);
      const holding = new Set(labels);
      const rank = ({ label }: ImageInfo) => Number(holding.has(label));
      return { holding, images: images.sort((a, b) => rank(b) - rank(a) || b.time - a.time) };
    }, [api, path, at]),
  );
  return (
    <Page
      title="Images"
      lead="All that the host sees: pictures of noise, with their sizes and dates. Only your key tells what each is for."
    >
      <Await loaded={loaded}>
        {({ images, holding }) => (
          <>
            {path === '/' ? (
              <p className="lead">{formatCount(images.length, 'image')} in the store</p>
            ) : (
              <Note action={<Button onClick={() => router.go({ view: 'images', path: '/' })}>Clear</Button>}>
                <strong>
                  <Name>{path}</Name>
                </strong>{' '}
                {holding.size > 0
                  ? `is held by ${formatCount(holding.size)} of ${formatCount(images.length, 'image')}.`
                  : 'is so small that it is kept with its folder’s listing, in no image of its own.'}
              </Note>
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
