/** What `setup.ts` makes once for all tests, which only read it. */
export interface Prepared {
  /** The sample files, the folder store that holds them, its recovery key, and the folder of its site. */
  sample: { folder: string; store: string; key: string; published: string };
  /** An empty volume, whose copies spare a key derivation each. */
  blank: { store: string; key: string };
}

export function prepared(): Prepared {
  return JSON.parse(process.env.FFS_TEST_PREPARED ?? '');
}
