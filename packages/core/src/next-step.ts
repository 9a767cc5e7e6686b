/** What a user can do about an error or a warning. Each front end words it as a command or a button. */
export type NextStep =
  | 'accept-rollback'
  | 'add-member'
  | 'check'
  | 'finish-rekey'
  | 'force-password'
  | 'force-removal'
  | 'import-classic'
  | 'list-history'
  | 'list-shares'
  | 'list-snapshots'
  | 'open-pool'
  | 'remove-lost-member'
  | 'repair'
  | 'search-classic'
  | 'set-password'
  | 'sync-mounted-address';
