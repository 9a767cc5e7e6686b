import type { Command } from 'commander';

interface CommandModule {
  register(program: Command, loadAllCommands: () => Promise<Command>): void;
}

/** Every command, under its heading in the help. Only the one that is asked for gets loaded. */
export const COMMANDS: Record<string, Record<string, () => Promise<CommandModule>>> = {
  Files: {
    init: () => import('./init.ts'),
    put: () => import('./put.ts'),
    get: () => import('./get.ts'),
    ls: () => import('./ls.ts'),
    find: () => import('./find.ts'),
    cat: () => import('./cat.ts'),
    mkdir: () => import('./mkdir.ts'),
    mv: () => import('./mv.ts'),
    rm: () => import('./rm.ts'),
    status: () => import('./status.ts'),
    photos: () => import('./photos.ts'),
    thumbs: () => import('./thumbs.ts'),
  },
  'Mount and browser': {
    serve: () => import('./serve.ts'),
    mount: () => import('./mount.ts'),
    webdav: () => import('./webdav.ts'),
    unmount: () => import('./unmount.ts'),
    sync: () => import('./sync.ts'),
    pin: () => import('./pin.ts'),
    unpin: () => import('./unpin.ts'),
    publish: () => import('./publish.ts'),
    link: () => import('./link.ts'),
  },
  'History and sharing': {
    snapshot: () => import('./snapshot.ts'),
    log: () => import('./log.ts'),
    diff: () => import('./diff.ts'),
    restore: () => import('./restore.ts'),
    forget: () => import('./forget.ts'),
    share: () => import('./share.ts'),
  },
  'Keys and upkeep': {
    passwd: () => import('./passwd.ts'),
    rekey: () => import('./rekey.ts'),
    chaff: () => import('./chaff.ts'),
    gc: () => import('./gc.ts'),
    check: () => import('./check.ts'),
    repair: () => import('./repair.ts'),
    redundancy: () => import('./redundancy.ts'),
    upgrade: () => import('./upgrade.ts'),
    config: () => import('./config.ts'),
  },
  Stores: {
    doctor: () => import('./doctor.ts'),
    copy: () => import('./copy.ts'),
    pool: () => import('./pool.ts'),
    flickr: () => import('./flickr.ts'),
    import: () => import('./import.ts'),
  },
  'This machine': {
    device: () => import('./device.ts'),
    name: () => import('./name.ts'),
    'wipe-local': () => import('./wipe-local.ts'),
    completion: () => import('./completion.ts'),
  },
};
