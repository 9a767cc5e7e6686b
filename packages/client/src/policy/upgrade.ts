/** What an owner must know before agreeing to an upgrade to format 2. */
export const BEFORE_UPGRADE =
  'An upgrade cannot be undone. Afterwards the first release of FFS refuses this volume, and so do the copies of ' +
  'its web app on published sites. No data is rewritten, and snapshots, shares and passwords stay.';

export const AFTER_UPGRADE = [
  'FFS on every device that uses this volume. What an older mount has not stored is merged by the new FFS on that device.',
  'Every published site: publish it again, since it holds its own copy of the web app. Share links open there again then.',
  'FFS wherever it copies this store. The first release knows only the old names, and would leave out every later change.',
];
