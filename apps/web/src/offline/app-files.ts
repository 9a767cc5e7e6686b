/** The build lists its files here, so that a page can fetch them all while its host is there. */
export const APP_FILES = 'app-files.json';

/** Scripts that run in the worker, not in the page. */
export const WORKER_PREFIX = 'assets/worker-';

/** The HEIC decoder is as large as all the rest, so it is fetched, and kept, only once a picture needs it. */
export const ON_DEMAND = /libheif/;

/** Files with fixed names, relative to the app's address. They are kept only once all the others are. */
export const ENTRY_FILES = ['ffs-config.json', 'manifest.webmanifest', 'icon.svg', APP_FILES, ''];

/** Several copies of the app may share an origin. */
export const cacheOf = (scope: string): Promise<Cache> => caches.open(`ffs-app ${scope}`);
