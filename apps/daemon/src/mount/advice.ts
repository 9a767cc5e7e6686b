import { existsSync } from 'node:fs';
import { FfsError } from '@ffs/core';

const APPARMOR_PROFILE = '/etc/apparmor.d/fusermount3';

export const IN_A_CONTAINER = 'A container needs "--device /dev/fuse --cap-add SYS_ADMIN".';

export function cannotMount(cause: string, advice: string): FfsError {
  return new FfsError(
    'unsupported',
    `Cannot mount: ${cause}. ${advice}\nThe other commands work without this.`,
  );
}

/** `said` is what fusermount3 printed. */
export function mountRefused(said: string): FfsError {
  return cannotMount(said.trim().replaceAll('\n', '; '), adviceOn(said));
}

function adviceOn(said: string): string {
  if (process.platform === 'darwin') return 'Check that macFUSE is allowed in the system settings.';
  if (said.includes('user_allow_other')) return 'Add that line, or leave out --allow-other.';
  // A lack of privileges gives "Operation not permitted".
  if (!said.includes('mount failed: Permission denied')) return IN_A_CONTAINER;
  return existsSync(APPARMOR_PROFILE)
    ? 'AppArmor lets fusermount3 mount only in some places. Choose a folder under your home, /mnt, /media or /tmp, ' +
        'or allow this one in /etc/apparmor.d/local/fusermount3.'
    : 'AppArmor or SELinux may forbid it. Docker needs "--security-opt apparmor=unconfined".';
}
