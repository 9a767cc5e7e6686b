import { ZoomIn, ZoomOut } from 'lucide-react';
import { type MouseEvent, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { IconButton } from '../ui/Button.tsx';
import { Loading } from '../ui/states.tsx';

/** Fitted to the window. Zoomed, a tall picture takes the window's width and any other its own size. */
export function Picture({ url, name, onError }: { url: string; name: string; onError?(): void }) {
  const [loaded, setLoaded] = useState(false);
  const [width, setWidth] = useState<number>();
  const [frame, image] = [useRef<HTMLDivElement>(null), useRef<HTMLImageElement>(null)];

  /** The point that was clicked stays under the pointer. */
  function toggleZoom(pointer?: MouseEvent) {
    const [box, picture] = [frame.current as HTMLDivElement, image.current as HTMLImageElement];
    if (width) return setWidth(undefined);
    const before = picture.getBoundingClientRect();
    const widths = [Math.min(picture.naturalWidth, box.clientWidth), picture.naturalWidth];
    flushSync(() => setWidth(widths.find((each) => each > before.width * 1.5) ?? before.width * 2));
    const after = picture.getBoundingClientRect();
    const scale = after.width / before.width;
    const [x, y] = pointer
      ? [pointer.clientX, pointer.clientY]
      : [before.left + before.width / 2, before.top];
    box.scrollBy(after.left + (x - before.left) * scale - x, after.top + (y - before.top) * scale - y);
    box.focus();
  }

  return (
    <>
      <div ref={frame} className={`picture ${width ? 'zoomed' : ''}`} tabIndex={width ? 0 : -1}>
        {!loaded && <Loading />}
        {/* biome-ignore lint/a11y/useKeyWithClickEvents: the button beside it does the same */}
        <img
          ref={image}
          src={url}
          alt={name}
          style={{ width }}
          hidden={!loaded}
          onLoad={() => setLoaded(true)}
          onError={onError}
          onClick={toggleZoom}
        />
      </div>
      {loaded && (
        <IconButton
          icon={width ? ZoomOut : ZoomIn}
          label={width ? 'Fit to the window' : 'Zoom in'}
          className="zoom"
          onClick={() => toggleZoom()}
        />
      )}
    </>
  );
}
