import type { NextStep } from '@ffs/core';
import { createContext, useContext } from 'react';
import type { View } from '../session/route.ts';
import { WorkspaceContext } from '../shell/workspace.ts';
import { Button } from './Button.tsx';

interface Offer {
  /** Where the button leads. Health then starts the step by itself. */
  view?: View;
  button?: string;
  changesVolume?: boolean;
  /** Said where there is no button: the app cannot do this, or the volume is locked or read-only. */
  text?: string;
}

const NEEDS_SERVE = 'That needs write access: pair this device, or open the store through “ffs serve”.';

const OFFERS: Record<NextStep, Offer> = {
  'accept-loss': {
    view: 'health',
    button: 'Go on without what is lost',
    changesVolume: true,
    text: `You can go on without what is lost. ${NEEDS_SERVE}`,
  },
  'accept-rollback': { view: 'health', button: 'Go on from the older state', changesVolume: true },
  'add-member': { text: 'To make it a member, run “ffs pool add”.' },
  // `Explanation` shows the rule.
  'add-rule': {},
  check: { view: 'health', button: 'Check the volume' },
  'check-data': { view: 'health', button: 'Verify every byte' },
  collect: { text: '“ffs gc” takes any such change over, and deletes the rest.' },
  'finish-rekey': { text: 'To finish it, run “ffs rekey” again with the new password.' },
  'free-space': { view: 'health', button: 'See what takes the space' },
  'grow-pool': { view: 'health', button: 'See what takes the space' },
  'import-classic': { text: '“ffs import” copies it to a native volume.' },
  'list-history': { view: 'history', button: 'Open History' },
  'list-shares': { view: 'shares', button: 'See the links' },
  'list-snapshots': { view: 'history', button: 'See the snapshots' },
  'open-pool': {
    text: 'Open a member by its address in the pool. If this store is a copy, run “ffs pool detach”.',
  },
  'remove-lost-member': { text: 'If it is gone for good, run “ffs pool remove --lost”.' },
  reopen: { text: 'Unlock it again.' },
  repair: {
    view: 'health',
    button: 'Repair the volume',
    changesVolume: true,
    text: `A repair mends what can be mended. ${NEEDS_SERVE}`,
  },
  'search-classic': { text: '“ffs ls STORE --format classic” searches them all.' },
  'serve-store': { text: 'Open it through “ffs serve”.' },
  'set-clock': { text: 'Set the date and time on the device that is wrong.' },
  'set-password': {
    view: 'settings',
    button: 'Set a password',
    changesVolume: true,
    text: 'After an unlock with the recovery key, the app offers a new password wherever it can write.',
  },
  'sign-in': { text: 'Sign in with “ffs flickr login”.' },
  'sign-out': { text: 'Run “ffs flickr logout”, then “ffs flickr login”.' },
  'sync-mounted-address': { text: 'Run “ffs sync STORE” with the address that was mounted.' },
  'upgrade-volume': {
    view: 'settings',
    button: 'See the upgrade',
    changesVolume: true,
    text: `An upgrade makes it format 2. ${NEEDS_SERVE}`,
  },
  // These override refusals, or come of commands, that the app does not have.
  'create-store': {},
  'force-password': {},
  'force-removal': {},
  overwrite: {},
  'prune-copy': {},
  'put-stream': {},
  'remove-folder': {},
  'replace-folder': {},
  'replace-site': {},
};

/** Locks the volume, where it has a password. */
export const LockContext = createContext<(() => void) | undefined>(undefined);

/** What can be done about an error, a warning or a result: a button if the app can do it, or else a sentence. */
export function NextStepOffer({ next }: { next: NextStep | undefined }) {
  const workspace = useContext(WorkspaceContext);
  const lock = useContext(LockContext);
  if (!next) return null;
  const { view, button, changesVolume, text } = OFFERS[next];
  const facts = workspace?.session.facts;
  // Only its owner can do anything about a share.
  if (facts?.format === 'share') return null;
  // A reader goes on from an older state by opening the volume afresh.
  if (lock && (next === 'reopen' || (next === 'accept-rollback' && !facts?.writable))) {
    return (
      <Button className="next-step" onClick={lock}>
        Unlock again
      </Button>
    );
  }
  if (!workspace || !view || (changesVolume && !facts?.writable)) return text ? <span> {text}</span> : null;
  const follow = () => {
    workspace.overlay.set(undefined);
    workspace.toast.set(undefined);
    if (view === 'health') workspace.upkeep.set({ ...workspace.upkeep.get(), asked: next });
    workspace.router.go({ view, path: '/' });
  };
  return (
    <Button className="next-step" onClick={follow}>
      {button}
    </Button>
  );
}
