import type { NextStep } from '@ffs/core';

const ADVICE: Record<NextStep, string> = {
  'accept-loss':
    'If there is a copy of the store, bring its images back with "ffs copy --checksum". "ffs put --checksum" stores files again from their originals. Otherwise "ffs repair --accept-loss" gives up what is lost.',
  'accept-rollback': 'To go on from the older state, add --accept-rollback.',
  'add-member': '"ffs pool add" makes it one.',
  'add-rule': 'Add it in the settings at the host.',
  check: 'Run "ffs check" to see what is affected.',
  'check-data': 'Run "ffs check --read-data" to verify every byte.',
  collect: '"ffs gc" takes any such change over, and deletes the rest.',
  'create-store': '"ffs init" makes a new store.',
  'finish-rekey': 'Run "ffs rekey" again with the new password.',
  'force-password': 'To use it all the same, add --force.',
  'force-removal': 'To remove it all the same, add --force.',
  'free-space':
    'Make room there. Even with none left, "ffs gc --grace 0" frees unused images, and "ffs forget --now" those of a large path.',
  'grow-pool':
    'Add a member with "ffs pool add", raise a quota, or free room with "ffs gc --grace 0" or "ffs forget --now".',
  'import-classic': '"ffs import" copies it to a native volume.',
  'list-history': '"ffs log" lists what history has.',
  'list-shares': '"ffs share list" lists them.',
  'list-snapshots': '"ffs snapshot list" lists them.',
  'open-pool':
    'Run "ffs ls MEMBER --join-pool" once, with the address that it has in the pool. If this store is a copy, run "ffs pool detach".',
  overwrite: 'Add --overwrite to replace it.',
  'prune-copy': 'To replace it all the same, add --prune.',
  'put-stream': 'To store what comes out of it, give - and redirect it.',
  'remove-folder': 'To empty a folder, use "ffs rm -r".',
  'remove-lost-member': 'If it is gone for good, run "ffs pool remove --lost".',
  reopen: 'Unmount it if it is mounted, and run "ffs sync" to store what waits on this machine.',
  repair: 'Run "ffs repair".',
  'replace-folder': 'Add --delete to replace it.',
  'replace-site': 'To replace them, add --replace.',
  'search-classic': '"--format classic" searches them all.',
  'serve-store': 'Give its address in place of the link, or open it through "ffs serve".',
  'set-clock': 'Set the date and time on the device that is wrong.',
  'set-password': 'Set a password with "ffs passwd".',
  'sign-in': 'Sign in with "ffs flickr login".',
  'sign-out': 'Run "ffs flickr logout", then "ffs flickr login".',
  'sync-mounted-address':
    'Run "ffs sync STORE" with the address that was mounted; if the folder has moved, a symlink there will do.',
  'upgrade-volume': '"ffs upgrade" makes it format 2.',
};

/** A message from the layers below, with its next step worded as a command. */
export function withAdvice(message: string, next: NextStep | undefined): string {
  return next ? `${message} ${ADVICE[next]}` : message;
}
