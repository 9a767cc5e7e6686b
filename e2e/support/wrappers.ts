// Values for `RunOptions.under`.

const shellLine = (command: string[]) =>
  command.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');

/** Runs a line of shell in which `"$@"` is the command. */
export function inShell(line: string): (command: string[]) => string[] {
  return (command) => ['bash', '-o', 'pipefail', '-c', line, 'bash', ...command];
}

/** Gives the command a real terminal. What is written to its input is typed, and its output is the screen. */
export function onTerminal(command: string[]): string[] {
  if (process.platform === 'darwin') return ['script', '-q', '/dev/null', ...command];
  return ['script', '--quiet', '--return', '--flush', '--command', `exec ${shellLine(command)}`, '/dev/null'];
}

/** Makes file modes bind even if the tests run as root. */
export function boundByModes(command: string[]): string[] {
  if (process.getuid?.() !== 0) return command;
  return ['setpriv', '--bounding-set=-dac_override,-dac_read_search', '--inh-caps=-all', ...command];
}
