// PowerShell decodes what goes into or out of a script as lines of text, and npm installs the command as a script.
// Before 7.4 it does so for any program.

import { isatty } from 'node:tty';
import { FfsError } from '@ffs/core';
import { onWindows } from '@ffs/core/disk';
import type { Output } from '../frame/output.ts';

/** It adds this ending for all that it starts. */
const mayBeChanged = (descriptor: number) =>
  onWindows && /\.CPL(;|$)/i.test(process.env.PATHEXT ?? '') && !isatty(descriptor);

export function refusePipeFromPowerShell(): void {
  if (!mayBeChanged(0)) return;
  const message =
    'PowerShell changes the bytes in a pipe, so nothing is stored. Give a file in place of -, or the command with --from-command.';
  throw new FfsError('usage', message);
}

export function warnOfPowerShell(out: Pick<Output, 'warn'>): void {
  if (mayBeChanged(1))
    out.warn(
      'PowerShell changes the bytes that go through | or >. For an exact copy, use cmd, or "ffs get" into a folder.',
    );
}
