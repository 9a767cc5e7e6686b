import {
  File,
  FileArchive,
  FileCode,
  FileSpreadsheet,
  FileSymlink,
  FileText,
  Film,
  Folder,
  Image,
  type LucideIcon,
  Music,
} from 'lucide-react';
import { useEffect, useState } from 'react';
import { useWorkspace } from '../shell/workspace.ts';
import { blobAddress } from '../streams/read.ts';
import type { Entry } from '../worker/types.ts';
import { type Kind, kindOf } from './kinds.ts';

/** A row that is only scrolled past fetches nothing. */
const SETTLE_MS = 60;

export const ICONS: Record<Kind, LucideIcon> = {
  folder: Folder,
  link: FileSymlink,
  image: Image,
  video: Film,
  audio: Music,
  pdf: FileText,
  markdown: FileText,
  code: FileCode,
  text: FileText,
  sheet: FileSpreadsheet,
  document: FileText,
  archive: FileArchive,
  other: File,
};

function Thumbnail({ path, at }: Entry) {
  const { api } = useWorkspace();
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const shown = new AbortController();
    const load = async () => {
      const bytes = await api.thumbnail({ path, at });
      // Browsers tell raster formats apart by their bytes, and never take one for HTML or SVG.
      if (bytes) setUrl(blobAddress(new Blob([bytes], { type: 'image/webp' }), shown.signal));
    };
    // Without its thumbnail a file keeps its icon.
    const timer = setTimeout(() => load().catch(() => {}), SETTLE_MS);
    return () => {
      clearTimeout(timer);
      shown.abort();
    };
  }, [api, path, at]);
  return url && <img src={url} alt="" draggable={false} onError={() => setUrl(undefined)} />;
}

export function FileIcon({ entry }: { entry: Entry }) {
  const kind = kindOf(entry);
  const Icon = ICONS[kind];
  return (
    <span className="file-icon" data-kind={kind}>
      <Icon />
      {entry.hasThumbnail && <Thumbnail key={`${entry.mtime} ${entry.size}`} {...entry} />}
    </span>
  );
}
