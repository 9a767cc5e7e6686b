import type { LocalState } from '../api/local.ts';
import type { Platform } from '../api/platform.ts';
import type { Catalog } from '../images/catalog.ts';
import type { Keyring } from '../images/keyring.ts';
import type { NextStep } from '../next-step.ts';

/** What every part of one opened volume shares. */
export interface Environment {
  platform: Platform;
  catalog: Catalog;
  keyring: Keyring;
  local: LocalState | undefined;
  deviceName?: string;
  /** Whether the password that opened the volume would now open another, which a rekey has made. */
  isSuperseded?: () => Promise<boolean>;
  /** Whether a user's secret opened it. A volume that is still being made has no password yet. */
  wasUnlocked?: boolean;
  warn(message: string, next?: NextStep): void;
}
