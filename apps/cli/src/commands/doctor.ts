import { expandPool, localNameOf } from '@ffs/client/node';
import { readSettings } from '@ffs/machine';
import { parsePool } from '@ffs/stores';
import { examinePool, examineStore, type Finding, failure } from '@ffs/stores/doctor';
import type { Command } from 'commander';
import manifest from '../../../../package.json' with { type: 'json' };
import { examineMachine } from '../doctor/machine.ts';
import { Secrets } from '../doctor/secrets.ts';
import { withAdvice } from '../frame/advice.ts';
import { type CommonOptions, defineCommand } from '../frame/command.ts';
import { EXIT, interruptSignal, raiseExitStatus } from '../frame/exit.ts';
import { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { resolveStore, storeOptionsOf, withStore } from '../frame/store.ts';
import { formatCount } from '../frame/units.ts';
import { siteAddress } from '../frame/web-app.ts';

interface DoctorOptions extends CommonOptions {
  url?: string;
}

export function register(program: Command): void {
  defineCommand(program, 'doctor', {
    summary: 'try a store, or check this machine',
    details:
      'It writes, lists, reads and deletes test images, and says what to change. It needs no password and ' +
      'touches no volume. Without a store it checks Node, FUSE, rclone and ffmpeg. The report holds no credentials.',
    examples: [
      'ffs doctor',
      'ffs doctor flickr:',
      'ffs doctor s3://bucket/vault --url https://you.github.io/vault/',
    ],
  })
    .argument('[store]', 'a folder, an address or a saved name')
    .option(
      '--url <url>',
      'the web app to try the CORS rules for (default: the one that "ffs link" knows)',
      siteAddress,
    )
    .action(doctor);
}

/** Prints each finding as it comes, and only without secrets. */
class Report {
  readonly secrets = new Secrets();
  readonly checks: { store?: string; check: string; status: string; message: string }[] = [];

  constructor(private readonly out: Output) {}

  print(line: string): void {
    if (!this.out.json) this.out.line(this.secrets.hide(line));
  }

  add({ check, status, message, next }: Finding, store?: string): void {
    const text = this.secrets.hide(withAdvice(message, next));
    const shown = store && this.secrets.hide(store);
    if (shown && shown !== this.checks.at(-1)?.store) this.print(`\n${quote(shown)}`);
    this.checks.push({ store: shown, check, status, message: text });
    const start = `  ${status.padEnd(9)}${check.padEnd(8)}`;
    if (status !== 'ok' || !this.out.quiet)
      this.print(start + text.replaceAll('\n', `\n${' '.repeat(start.length)}`));
  }

  count(status: Finding['status']): number {
    return this.checks.filter((check) => check.status === status).length;
  }
}

async function doctor(given: string | undefined, options: DoctorOptions): Promise<void> {
  const out = new Output(options);
  const report = new Report(out);
  report.secrets.addVariables(process.env);
  const address = given === undefined ? undefined : await expandPool(await localNameOf(given));
  const pool = address?.startsWith('pool:') ? parsePool(address) : undefined;
  const about = {
    version: manifest.version,
    node: process.versions.node,
    platform: `${process.platform} ${process.arch}`,
  };
  report.print(`FFS ${about.version}, Node ${about.node}, ${about.platform}`);
  if (address !== undefined) {
    const signal = interruptSignal();
    // Each member of a pool is tried by itself, since a pool hides the faults of one.
    for (const single of pool?.members ?? [{ address }])
      await examine(single.address, options, report, signal);
    if (pool && report.count('problem') === 0) {
      const onWait = (message: string) => out.note(report.secrets.hide(message));
      await withStore(address, options, { onWait }, (store) =>
        examinePool(store, (finding) => report.add(finding, store.address), signal),
      );
    }
  } else await examineMachine((finding) => report.add(finding), options.trace);
  const [problems, warnings] = [report.count('problem'), report.count('warning')];
  out.summary({ ok: problems === 0, ...about, checks: report.checks }, [
    `\n${formatCount(problems, 'problem')}, ${formatCount(warnings, 'warning')}.`,
  ]);
  if (problems > 0) raiseExitStatus(EXIT.store);
}

async function examine(
  address: string,
  options: DoctorOptions,
  report: Report,
  signal: AbortSignal,
): Promise<void> {
  const out = new Output(options);
  const { proxy, memberCredentials } = await storeOptionsOf(options);
  const env = { ...process.env, ...memberCredentials?.[address] };
  const { secrets } = report;
  secrets.addVariables(env);
  secrets.addAddress(address);
  const onWait = (message: string) => out.note(secrets.hide(message));
  out.progress('Trying the store');
  const opened = await resolveStore(address, options, { env, onWait }).catch((error) => {
    if (address === '') throw error;
    report.add({ check: 'open', ...failure(error) }, address);
  });
  if (!opened) return;
  const { store } = opened;
  try {
    secrets.addVariables((await store.credentials?.().catch(() => undefined)) ?? {});
    const appUrl = options.url ?? (await readSettings()).appUrl;
    const origin = appUrl && new URL(appUrl).origin;
    await examineStore(store, (finding) => report.add(finding, store.address), {
      env,
      proxy,
      origin,
      signal,
    });
  } finally {
    out.endProgress();
    await store.close?.();
  }
}
