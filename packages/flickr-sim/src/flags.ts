import { type ParseArgsConfig, parseArgs } from 'node:util';
import { ACCOUNT_STATES } from './accounts.ts';
import { checkFault, type Fault } from './faults.ts';
import { checkChoice, checkNumber, DEFAULT_SETTINGS, SETTING_CHOICES, SETTING_NAMES } from './settings.ts';
import type { SimulatorOptions } from './simulator.ts';

const flagOf = (name: string) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

const SWITCH_LINES = SETTING_NAMES.map((name) => {
  const usual = DEFAULT_SETTINGS[name];
  const value = typeof usual === 'boolean' ? '' : ` ${SETTING_CHOICES[name]?.join('|') ?? 'N'} (${usual})`;
  return `  --${flagOf(name)}${value}`;
});

export const USAGE = `Usage: flickr-sim [options]

A local Flickr for tests and demonstrations. packages/flickr-sim/src/settings.ts explains the switches.

  --port N, --cdn-port N   ports on 127.0.0.1 (0, the default, takes a free one)
  --dir DIR                where photos are kept (a temporary folder)
  --env-file FILE          once ready, write the variables that point flickr: here
  --account STATE          ${ACCOUNT_STATES.join('|')}
  --fault FIELDS           such as on=upload,kind=504,when=after,every=3; may be repeated

Switches, with their defaults:
${SWITCH_LINES.join('\n')}`;

const FLAGS: ParseArgsConfig['options'] = {
  help: { type: 'boolean', short: 'h' },
  fault: { type: 'string', multiple: true },
};
for (const name of ['port', 'cdn-port', 'dir', 'env-file', 'account']) FLAGS[name] = { type: 'string' };
for (const name of SETTING_NAMES) {
  FLAGS[flagOf(name)] = { type: typeof DEFAULT_SETTINGS[name] === 'boolean' ? 'boolean' : 'string' };
}

function parseFault(text: string): Fault {
  const fields = text.split(',').map((field) => {
    const [name, value] = field.split('=');
    return [name, /^\d+$/.test(value) ? Number(value) : value];
  });
  return checkFault(Object.fromEntries(fields));
}

export function parseFlags(args: string[]): { help: boolean; envFile?: string; options: SimulatorOptions } {
  const values: Record<string, unknown> = parseArgs({ args, options: FLAGS }).values;
  const text = (flag: string) => values[flag] as string | undefined;
  const settings = SETTING_NAMES.filter((name) => flagOf(name) in values).map((name) => {
    const value = values[flagOf(name)];
    return [name, typeof DEFAULT_SETTINGS[name] === 'number' ? Number(value) : value];
  });
  const options: SimulatorOptions = {
    ...Object.fromEntries(settings),
    port: checkNumber('--port', Number(values.port ?? 0)),
    cdnPort: checkNumber('--cdn-port', Number(values['cdn-port'] ?? 0)),
    dir: text('dir'),
    account: 'account' in values ? checkChoice('--account', values.account, ACCOUNT_STATES) : undefined,
    faults: ((values.fault ?? []) as string[]).map(parseFault),
  };
  return { help: values.help === true, envFile: text('env-file'), options };
}
