export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A commit is stored within this time of the listing and the uploads that it builds on, or is built again. */
export const LEASE_MS = DAY;
/** How long a block must have been marked as dead before it is dropped. */
export const GRACE_MS = 7 * DAY;
/** A clock that has moved further than this between two looks at it may have been set. */
export const LEAP_MS = 180 * DAY;
