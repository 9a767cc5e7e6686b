import type { Credentials } from '../contract/host-store.ts';
import type { Environment } from '../network/connection.ts';

/** The back ends that can skip their trash, and the option that makes them. OneDrive's fails on personal accounts. */
const ERASING_OPTIONS: Record<string, [option: string, value: string]> = {
  b2: ['HARD_DELETE', 'true'],
  drime: ['HARD_DELETE', 'true'],
  drive: ['USE_TRASH', 'false'],
  jottacloud: ['HARD_DELETE', 'true'],
  mega: ['HARD_DELETE', 'true'],
  pikpak: ['USE_TRASH', 'false'],
  quatrix: ['HARD_DELETE', 'true'],
  sugarsync: ['HARD_DELETE', 'true'],
  yandex: ['HARD_DELETE', 'true'],
};
const WITHOUT_TRASH = ['local', 'memory', 'sftp', 'ftp', 'smb', 'hdfs'];

const variableOf = (type: string, option: string) => `RCLONE_${type.toUpperCase()}_${option}`;

/** The user's own variables come before these. */
export const ERASING_VARIABLES: Environment = Object.fromEntries(
  Object.entries(ERASING_OPTIONS).map(([type, [option, value]]) => [variableOf(type, option), value]),
);

/** The remote that the others wrap. */
export interface Backend {
  type: string;
  /** What the variables of its settings start with. */
  prefix: string;
  /** As the remote that wraps it names it. */
  remote: string;
}

/** Whether a deletion leaves nothing at the host, as far as the settings tell. */
export function erases({ type, prefix, remote }: Backend, settings: Credentials, env: Environment): boolean {
  if (WITHOUT_TRASH.includes(type)) return true;
  const [option, wanted] = ERASING_OPTIONS[type] ?? ['HARD_DELETE', 'true'];
  const inAddress = new RegExp(`,${option}=['"]?(\\w+)`, 'i').exec(remote)?.[1];
  const general = variableOf(type, option);
  const value = inAddress ?? env[prefix + option] ?? env[general] ?? ERASING_VARIABLES[general];
  return (value ?? settings[prefix + option]) === wanted;
}
