/** What a story may hold besides file calls, commits, snapshots, crashes and a host that misbehaves. */
export const EVENTS = {
  collectors: 'A second collector, and writers that collect',
  repair: 'Repairs while others write',
  damage: 'Four bytes of a data image change',
  shares: 'Frozen and following shares are made and revoked',
  passwords: 'Passwords are added, changed and removed, at times while the host refuses deletes',
  rekey: 'Rekeys, with a new password or the same, interrupted, and resumed or undone',
  pool: 'Members join and leave a pool',
  lone: 'A device opens one member and does not agree to the others',
  sleep: 'A device sleeps past the grace period, with changes that it has not stored',
  freeze: 'A process is stopped in the middle of a call, for days',
  clocks: 'Clocks are a year off',
  folder: 'The stores are folders, which have no clock of their own',
  history: 'Versions are kept, and up to 400 days pass with no change',
  return: 'Deleted images come back',
  rollback: 'The stores go back to an earlier state for a while',
  crowd: 'Each store has over 100 images, so that polls list only the newest',
  streams: 'A file is written slowly, while its device takes in the commits of others',
  bucket:
    'The stores are buckets, unless they are folders. Both list the index of format 2 apart, with no lag',
  format1: 'The volume is format 1',
  upgrade: 'The volume is format 1 at first, and writers upgrade it',
} as const;

export type Event = keyof typeof EVENTS;

export const ALL_EVENTS = Object.keys(EVENTS) as Event[];
