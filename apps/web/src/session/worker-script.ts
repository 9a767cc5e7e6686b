import url from '../worker/main.ts?worker&url';

/**
 * Workers start from a blob, because only then does the page's content security policy bind them.
 * The single-file build replaces this module with one that holds the whole worker as a classic script.
 */
export const workerScript: { source: string; type: WorkerType } = {
  source: `import ${JSON.stringify(new URL(url, location.href).href)};`,
  type: 'module',
};
