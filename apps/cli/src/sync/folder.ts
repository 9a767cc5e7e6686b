import type { Session as Whole } from '@ffs/client';
import { FolderSync, readPicture, type SyncOptions, watchFolder } from '@ffs/client/node';
import { FfsError, isWithin } from '@ffs/core';
import { hasErrno } from '@ffs/machine';
import { type CommonOptions, volumePath } from '../frame/command.ts';
import { describeError, interruptSignal, systemReason } from '../frame/exit.ts';
import { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { openSession, readSecret } from '../frame/session.ts';
import { isLink } from '../frame/store.ts';
import { readPatterns } from '../transfer/patterns.ts';
import { SyncPrinter } from './printer.ts';
import { askAbout } from './questions.ts';

/** Half the usual, since a sync reads most things once and needs the memory for its trees. */
const CACHE_BYTES = 64 * 1024 * 1024;

export interface FolderFlags extends CommonOptions {
  watch?: boolean;
  dryRun?: boolean;
  verbose?: boolean;
  yes?: boolean;
  startOver?: boolean;
  exclude?: string[];
  excludeFrom?: string[];
  only?: string[];
}

/** `ffs sync STORE DIR PATH` */
export async function syncFolder(
  address: string,
  folder: string,
  target: string,
  flags: FolderFlags,
): Promise<void> {
  const path = volumePath(target);
  if (isLink(address))
    throw new FfsError('usage', 'A link only reads. Give the store itself, or use "ffs get".');
  if (!flags.trace)
    throw new FfsError('usage', 'A sync keeps what was agreed on this machine. Run it without --no-trace.');
  if (flags.watch && flags.dryRun) throw new FfsError('usage', '--watch and --dry-run do not go together.');
  const rules = { exclude: await readPatterns(flags.exclude, flags.excludeFrom), only: flags.only ?? [] };
  const out = new Output(flags);
  const printer = new SyncPrinter(out, flags);
  // Consent is for what the user sees now, and not for whatever a watch meets later.
  const consent = { yes: flags.yes, acceptRollback: flags.acceptRollback };
  const options: SyncOptions = {
    ...{ dryRun: flags.dryRun, readPicture },
    ...{ onChange: printer.onChange, onNotice: printer.onNotice, onFailure: printer.onFailure },
    confirm: async (question) => (consent.yes ? undefined : askAbout(question, folder, path)),
    onCopying: (progress) => out.progress(() => ({ label: 'Syncing', ...progress(), bytes: true })),
  };
  const sync = await FolderSync.open(folder, path, rules, flags);
  try {
    const access = {
      readOnly: flags.dryRun,
      cacheBytes: CACHE_BYTES,
      secret: await readSecret(undefined, flags),
    };
    const open = async () => (await openSession(address, { ...flags, ...consent }, access)).whole;
    if (!flags.watch) return await syncOnce(sync, await open(), options, printer, out);

    let [session, uploaded, hadTrouble] = [undefined as Whole | undefined, 0, false];
    await watchFolder(sync, {
      ...options,
      signal: interruptSignal(),
      async open() {
        [session, uploaded, consent.acceptRollback] = [await open(), 0, false];
        return session;
      },
      onSynced(report) {
        const { uploadedBytes = 0 } = session?.volume.activity() ?? {};
        if (hadTrouble) printer.forgetWarnings();
        printer.finish(report, { uploadedBytes: uploadedBytes - uploaded }, hadTrouble);
        [uploaded, hadTrouble, consent.yes] = [uploadedBytes, false, false];
      },
      onTrouble(error) {
        out.endProgress();
        // A watch opens the volume again by itself.
        const trouble = (error as FfsError).next === 'reopen' ? error.message : describeError(error);
        printer.warn(`${trouble.replace(/\.?$/, '.')} The sync waits, and tries again.`);
        hadTrouble = true;
      },
      onUnwatched: (error) =>
        printer.warn(
          `Some folders cannot be watched (${systemReason(error)}), so their changes may take a minute.`,
        ),
    });
    // A signal is how a watch is meant to end.
    process.exitCode = 0;
  } catch (error) {
    if (!flags.dryRun) await sync.noteFailure(error as Error);
    if (!hasErrno(error, 'ENOSPC', 'EDQUOT')) throw error;
    const disk = error.path && !isWithin(error.path, sync.folder) ? error.path : sync.folder;
    throw new Error(`The disk of ${quote(disk)} has no space left. Make room, and sync again.`);
  } finally {
    out.endProgress();
    await sync.close();
  }
}

async function syncOnce(
  sync: FolderSync,
  session: Whole,
  options: SyncOptions,
  printer: SyncPrinter,
  out: Output,
) {
  const signal = interruptSignal();
  try {
    out.progress('Comparing');
    const report = await sync.run(session, { ...options, signal });
    printer.finish(report, { uploadedBytes: session.volume.activity().uploadedBytes });
  } catch (error) {
    if (!signal.aborted) throw error;
    out.note('Interrupted. The same command goes on from here.');
  } finally {
    await session.close();
  }
}
