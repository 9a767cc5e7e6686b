import { addPhotos } from './add-photos.ts';
import { classic } from './classic.ts';
import { compression } from './compression.ts';
import { download } from './download.ts';
import { fio } from './fio.ts';
import { firstListing } from './first-listing.ts';
import { firstLoad } from './first-load.ts';
import { gallery } from './gallery.ts';
import { hugeTree } from './huge-tree.ts';
import { imageSizes } from './image-sizes.ts';
import { largeFile } from './large-file.ts';
import { largeIndex } from './large-index.ts';
import { manyFiles } from './many-files.ts';
import { manyImages } from './many-images.ts';
import { mountMemory } from './mount-memory.ts';
import { photos } from './photos.ts';
import { pools } from './pools.ts';
import { primitives } from './primitives.ts';
import { putGet } from './put-get.ts';
import { restic } from './restic.ts';
import { s3 } from './s3.ts';
import { scattered } from './scattered.ts';
import { seek } from './seek.ts';
import { shiftedData } from './shifted-data.ts';
import { slowLine } from './slow-line.ts';
import { smallFiles } from './small-files.ts';
import { smallWrites } from './small-writes.ts';
import { sourceTree } from './source-tree.ts';
import { sqlite } from './sqlite.ts';
import { strides } from './strides.ts';
import { sync } from './sync.ts';
import { timeline } from './timeline.ts';
import { wideFolder } from './wide-folder.ts';

export const SUITES = [
  putGet,
  restic,
  hugeTree,
  sync,
  largeFile,
  smallFiles,
  sourceTree,
  scattered,
  sqlite,
  primitives,
  fio,
  mountMemory,
  wideFolder,
  strides,
  shiftedData,
  smallWrites,
  slowLine,
  classic,
  s3,
  pools,
  manyFiles,
  manyImages,
  largeIndex,
  imageSizes,
  compression,
  firstListing,
  download,
  seek,
  gallery,
  timeline,
  photos,
  addPhotos,
  firstLoad,
];
