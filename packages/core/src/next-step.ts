/** What a user can do about an error or a warning. Each front end words it as a command or a button. */
export type NextStep =
  | 'accept-rollback'
  | 'check'
  | 'finish-rekey'
  | 'import-classic'
  | 'list-history'
  | 'list-shares'
  | 'list-snapshots'
  | 'open-pool'
  | 'remove-lost-member'
  | 'repair'
  | 'search-classic'
  | 'set-password';
