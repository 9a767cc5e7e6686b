import { splitExtension } from '../paths.ts';
import type { Entry } from '../worker/types.ts';

export type Kind =
  | 'folder'
  | 'link'
  | 'image'
  | 'video'
  | 'audio'
  | 'pdf'
  | 'markdown'
  | 'code'
  | 'text'
  | 'sheet'
  | 'document'
  | 'archive'
  | 'other';

/** The types under which files are handed to the browser, by extension. */
const MEDIA_TYPES = new Map(
  Object.entries({
    'image/jpeg': 'jpg jpeg jfif',
    'image/png': 'png apng',
    'image/gif': 'gif',
    'image/webp': 'webp',
    'image/avif': 'avif',
    'image/bmp': 'bmp',
    'image/heic': 'heic heif',
    'image/tiff': 'tif tiff',
    'image/x-icon': 'ico',
    'image/svg+xml': 'svg',
    'video/mp4': 'mp4 m4v mov 3gp',
    'video/webm': 'webm mkv',
    'video/ogg': 'ogv',
    'audio/mpeg': 'mp3',
    'audio/mp4': 'm4a m4b',
    'audio/aac': 'aac',
    'audio/ogg': 'ogg oga opus',
    'audio/flac': 'flac',
    'audio/wav': 'wav',
    'application/pdf': 'pdf',
    'text/html': 'html htm',
  }).flatMap(([type, extensions]) => extensions.split(' ').map((extension) => [extension, type] as const)),
);

const OTHER_KINDS = new Map(
  Object.entries({
    pdf: 'pdf',
    markdown: 'md markdown',
    code:
      'js mjs cjs jsx ts mts cts tsx json html htm xml css scss less py rb go rs java kt swift c h cc cpp hpp cs ' +
      'php pl lua r sh bash zsh sql yaml yml toml ini diff patch graphql',
    text: 'txt log rst tex srt vtt conf',
    sheet: 'csv tsv xls xlsx ods numbers',
    document: 'doc docx odt rtf pages ppt pptx odp epub',
    archive: 'zip tar gz tgz bz2 xz zst 7z rar iso dmg',
  }).flatMap(([kind, extensions]) =>
    extensions.split(' ').map((extension) => [extension, kind as Kind] as const),
  ),
);

export function extensionOf(name: string): string {
  return splitExtension(name)[1].slice(1).toLowerCase();
}

export function mediaTypeOf(name: string): string | undefined {
  return MEDIA_TYPES.get(extensionOf(name));
}

export function kindOf({ kind, name }: Pick<Entry, 'kind' | 'name'>): Kind {
  if (kind !== 'file') return kind === 'directory' ? 'folder' : 'link';
  return (
    OTHER_KINDS.get(extensionOf(name)) ?? (mediaTypeOf(name)?.split('/')[0] as Kind | undefined) ?? 'other'
  );
}
