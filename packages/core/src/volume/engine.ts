import type { OpenOptions } from '../api/options.ts';
import type { Settings } from '../api/volume.ts';
import { firstView } from '../commits/first-view.ts';
import { hasItsData } from '../commits/heads.ts';
import { Publisher } from '../commits/publisher.ts';
import { type Environment, Replica } from '../commits/replica.ts';
import { changedSettings, type StoredSettings } from '../commits/state.ts';
import { updateShareImages } from '../shares/publish.ts';

/** A replica with what publishes it. */
export interface Engine {
  replica: Replica;
  publisher: Publisher;
}

const CONCERNS = {
  lacking:
    'Some images of this volume are not in the store, so the files in them cannot be read. If the store is ' +
    'being copied or synced, wait for that; otherwise run "ffs check".',
  damaged:
    'The newest commit is corrupt, so an older state of the volume is shown and nothing will be deleted. Run "ffs check".',
  incomplete:
    'Images that the newest commit needs are not in the store, so recent changes may not show, and nothing will ' +
    'be deleted. If the store is being copied or synced, wait for that; otherwise run "ffs check".',
};

function assemble(environment: Environment, options: OpenOptions): Engine {
  const replica = new Replica(environment, options);
  const publisher = new Publisher(replica, (state) => updateShareImages(replica, state));
  replica.checkpoint = () => publisher.commit({ version: 'none' });
  replica.currentAt = environment.catalog.listedAt;
  return { replica, publisher };
}

/** Opens the newest state that the catalog shows. */
export async function openEngine(environment: Environment, options: OpenOptions): Promise<Engine> {
  const { platform, catalog, keyring, warn } = environment;
  const engine = assemble(environment, options);
  const { replica, publisher } = engine;
  const view = await firstView({
    platform,
    catalog,
    warn,
    trees: replica.trees,
    commits: replica.commits,
    sight: (commit) => replica.sight(commit),
    salvage: options.salvage,
    acceptRollback: options.acceptRollback,
    mark: await publisher.mark.read(),
    lastUpload: catalog.own(keyring).reduce((last, { image }) => Math.max(last, image.time), 0),
  });
  await replica.moveTo(view);
  await publisher.saveMark();
  const concern = options.salvage
    ? undefined
    : (view.behind ?? (hasItsData(catalog, view.state) ? undefined : 'lacking'));
  if (concern) warn(CONCERNS[concern]);
  return engine;
}

/** Stores the first commit of a new volume. */
export async function startEngine(
  environment: Environment,
  options: OpenOptions,
  settings: Partial<Settings> = {},
) {
  const engine = assemble(environment, options);
  await storeSettings(engine, changedSettings(engine.replica.state.settings, settings));
  return engine;
}

/** Makes a change to the flushed state with the lock held, and commits it. */
export async function commitChange<T>(engine: Engine, message: string, change: () => Promise<T>): Promise<T> {
  const { replica, publisher } = engine;
  replica.workspace.context.requireWritable('/');
  const result = await replica.workspace.locked(async () => {
    await replica.flush();
    return change();
  });
  await publisher.commit({ message });
  return result;
}

export function storeSettings(engine: Engine, settings: StoredSettings): Promise<void> {
  const { replica } = engine;
  return commitChange(engine, 'settings', async () =>
    replica.amend({ settings: { ...settings, dot: replica.dot } }),
  );
}

/** Runs a job as a writer of its own, so that its commits meet this process's others as any two writers' do. */
export async function withOwnEngine<T>(
  environment: Environment,
  options: OpenOptions,
  job: (engine: Engine) => Promise<T>,
): Promise<T> {
  const engine = await openEngine(environment, { ...options, cacheBytes: 64 * 2 ** 20 });
  // A checkpoint would commit copies without the removal of their originals.
  engine.replica.checkpoint = async () => {};
  try {
    // The store may have gained a write feature since the caller last looked.
    if (!options.readOnly) engine.replica.workspace.context.requireWritable('/');
    return await job(engine);
  } finally {
    await engine.replica.close();
  }
}
