import type { Output } from '../frame/output.ts';

/** Shows a new secret before the work that depends on it. JSON comes only at the end, so then it goes to standard error. */
export function showAtOnce(out: Output, lines: string[]): void {
  out.endProgress();
  if (out.json) process.stderr.write(`${lines.join('\n')}\n`);
  else out.line(lines.join('\n'));
}
