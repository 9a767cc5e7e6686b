const VERBS = {
  Add: ['Adding', 'Added'],
  Change: ['Changing', 'Changed'],
  Delete: ['Deleting', 'Deleted'],
  Keep: ['Keeping', 'Kept'],
  Make: ['Making', 'Made'],
  Move: ['Moving', 'Moved'],
  Remove: ['Removing', 'Removed'],
  Rename: ['Renaming', 'Renamed'],
  Restore: ['Restoring', 'Restored'],
  Revoke: ['Revoking', 'Revoked'],
  Share: ['Sharing', 'Shared'],
  Take: ['Taking', 'Took'],
  'Undo:': ['Undoing:', 'Undone:'],
  Upload: ['Uploading', 'Uploaded'],
} as const;

type Verb = keyof typeof VERBS;

/** Names a step as an order, such as `Delete “a”`, so that the past tense can wait until it is true. */
export type Label = `${Verb} ${string}`;

export const verbOf = (label: Label) => label.slice(0, label.indexOf(' ')) as Verb;
export const objectOf = (label: Label) => label.slice(label.indexOf(' ') + 1);
export const asOngoing = (label: Label) => `${VERBS[verbOf(label)][0]} ${objectOf(label)}`;
export const asDone = (label: Label) => `${VERBS[verbOf(label)][1]} ${objectOf(label)}`;
