import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useWorkspace } from '../shell/workspace.ts';

/** A photo that is only scrolled past fetches nothing. */
const SETTLE_MS = 60;

/** A canvas, since a browser keeps hundreds of megabytes of decoded `<img>` after they have gone. */
export function Thumbnail({ path, fallback }: { path: string; fallback?: ReactNode }) {
  const { api } = useWorkspace();
  const ref = useRef<HTMLCanvasElement>(null);
  const [isMissing, setMissing] = useState(false);
  useEffect(() => {
    const canvas = ref.current as HTMLCanvasElement;
    let isWanted = true;
    const draw = async () => {
      const bytes = await api.thumbnail({ path });
      if (!isWanted) return;
      setMissing(!bytes);
      if (!bytes) return;
      const bitmap = await createImageBitmap(new Blob([bytes], { type: 'image/webp' }));
      if (isWanted) {
        Object.assign(canvas, { width: bitmap.width, height: bitmap.height, hidden: false });
        const context = canvas.getContext('2d', { willReadFrequently: true });
        context?.drawImage(bitmap, 0, 0);
      }
      bitmap.close();
    };
    const timer = setTimeout(() => draw().catch(() => isWanted && setMissing(true)), SETTLE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
      Object.assign(canvas, { width: 0, height: 0, hidden: true });
    };
  }, [api, path]);
  return (
    <>
      {isMissing && fallback}
      <canvas ref={ref} width={0} height={0} hidden />
    </>
  );
}
