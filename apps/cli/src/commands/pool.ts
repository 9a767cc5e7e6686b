import { addMembers, definitionOf, detachFromPool, removeMember, wholePoolOf } from '@ffs/client';
import { savePool } from '@ffs/client/node';
import { FfsError } from '@ffs/core';
import { savedNames } from '@ffs/machine';
import { formatPool, refuseTwins } from '@ffs/stores';
import type { Command } from 'commander';
import {
  type CommonOptions,
  defineCommand,
  limitUploadOption,
  repeatable,
  storeCommand,
} from '../frame/command.ts';
import { confirm, yesOption } from '../frame/consent.ts';
import { EXIT, interruptSignal, raiseExitStatus } from '../frame/exit.ts';
import { checkNewName, saveName } from '../frame/names.ts';
import { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { singleCopyWarnings } from '../frame/safety.ts';
import { featureOf, withVolume } from '../frame/session.ts';
import { storeOpener, withStore } from '../frame/store.ts';
import { formatCount } from '../frame/units.ts';
import { withFoundVolume } from '../pool/find.ts';
import { keepCredentials } from '../pool/keep-credentials.ts';
import { findMember, prepareMembers } from '../pool/members.ts';
import { showPool } from '../pool/status.ts';

type MemberOptions = CommonOptions & { quota?: string[] };
type RemoveOptions = CommonOptions & { lost?: boolean; force?: boolean };

const QUOTA = [
  '--quota <[member=]size>',
  'the most that each new member, or this one, may hold',
  repeatable,
] as const;

export function register(program: Command): void {
  const group = defineCommand(program, 'pool', {
    summary: 'join stores into one',
    details: 'Images go where there is room and speed. With redundancy, a volume outlives a member.',
    examples: [
      'ffs pool create home flickr: s3://bucket/vault /mnt/disk/vault --quota s3://bucket/vault=50G',
      'ffs init home --redundancy 2+1',
      'ffs pool add home rclone:drive:vault && ffs repair home',
      'ffs pool remove home /mnt/disk/vault --lost',
    ],
  });
  defineCommand(group, 'create', { summary: 'name a pool of stores, for "ffs init"' })
    .argument('<name>', 'what to call it')
    .argument('<member...>', 'stores that can be written')
    .option(...QUOTA)
    .action(create);
  storeCommand(group, 'add', {
    summary: "add members to a volume's pool, or change their quotas",
    details: 'A volume that is in one store becomes a pool.',
  })
    .argument('<member...>', 'stores that can be written')
    .option(...QUOTA)
    .option('--name <name>', 'what to call the pool, if it is a new one', 'pool')
    .action(add);
  storeCommand(group, 'remove', { summary: "move a member's images to the others, and drop it" })
    .argument('<member>', 'as "ffs pool status" shows it')
    .option('--lost', 'the member is gone: rebuild its images from the rest')
    .option('--force', 'go on although some files cannot be rebuilt')
    .addOption(limitUploadOption())
    .action(remove);
  storeCommand(group, 'status', { summary: 'show what each member holds, and whether it answers' }).action(
    showPool,
  );
  storeCommand(group, 'detach', {
    summary: 'make a copy of a pool stand alone',
    details: 'For a whole copy that FFS takes for a part of the pool that it was made from.',
  })
    .addOption(yesOption())
    .action(detach);
  storeCommand(group, 'credentials', {
    summary: "keep the members' credentials in the volume, under an owner password",
    details: 'A new machine then needs one member and the two passwords.',
  })
    .option('--forget', 'remove them from the volume and from this machine')
    .option('--force', 'take a guessable owner password although a member is public')
    .action(keepCredentials);
}

async function create(name: string, given: string[], options: MemberOptions): Promise<void> {
  await checkNewName(name, options);
  const pool = { name, members: await prepareMembers(given, options) };
  const addresses = pool.members.map(({ address }) => address);
  await withStore(formatPool(pool), options, {}, (store) => refuseTwins(store, addresses));
  await savePool(pool);
  await saveName(name, `pool:${name}`);
  const count = pool.members.length;
  new Output(options).summary({ ...pool, address: formatPool(pool) }, [
    `${name} is a pool of ${formatCount(count, 'member')}.`,
    `Make a volume in it with: ffs init ${name}${count > 1 ? ` --redundancy ${count - 1}+1` : ''}`,
  ]);
}

function add(address: string, given: string[], options: MemberOptions & { name: string }): Promise<void> {
  return withVolume(address, options, {}, async (session) => {
    const { whole, volume, out } = session;
    const { redundancy } = featureOf(volume, 'upkeep').settings();
    const before = definitionOf(whole, options.name);
    if (!whole.pool && options.trace && (await savedNames()).has(before.name)) {
      throw new FfsError('usage', `The name ${before.name} is taken. Give the new pool another with --name.`);
    }
    const members = await prepareMembers(given, options);
    const pool = await addMembers(whole, { members, name: options.name, openStore: storeOpener(options) });
    const grown = pool.members.length > before.members.length;
    out.summary({ ...pool, address: formatPool(pool) }, [
      `${pool.name} is a pool of ${formatCount(pool.members.length, 'member')}.`,
      ...(grown && redundancy.parity > 0
        ? [`Spread what is already stored with: ffs repair ${pool.name}`]
        : []),
    ]);
    if (grown) {
      out.note(
        'Another machine that runs "ffs copy" or "ffs publish" on this volume needs the new members first, or its ' +
          `copy may lose files. There, run "ffs ls MEMBER --join-pool", and give those commands pool:${pool.name}.`,
      );
    }
    if (grown && whole.note?.sealedCredentials) {
      out.note(`Run "ffs pool credentials ${pool.name}" again to keep the new credentials too.`);
    }
  });
}

function remove(address: string, argument: string, options: RemoveOptions): Promise<void> {
  const out = new Output(options);
  return withFoundVolume(address, options, async (found) => {
    const former = found.note?.formerMembers?.map((address) => ({ address })) ?? [];
    const { address: member } = await findMember(argument, wholePoolOf(found).definition.members).catch(
      (error) => findMember(argument, former).catch(() => Promise.reject(error)),
    );
    const task = out.task(interruptSignal());
    const { pool, movedImages, repair, redundancy } = await removeMember(found, member, {
      ...options,
      ...task,
      openStore: storeOpener(options),
    });
    out.endProgress();
    out.summary({ removed: member, ...pool, address: formatPool(pool), movedImages, ...repair }, [
      `${quote(member)} has left ${pool.name}: ${formatCount(movedImages, 'image')} moved, ${repair.rebuiltImages} rebuilt.`,
    ]);
    for (const { path } of repair.lostFiles) out.warn(`${quote(path)} is lost.`);
    for (const problem of repair.problems) out.warn(problem);
    if (!repair.ok) {
      if (!options.lost)
        out.warn(`Its images stay in ${quote(member)}. Run "ffs repair", and then this again.`);
      raiseExitStatus(EXIT.damage);
    }
    const { traits } = found.store;
    const members = pool.members.map((left) => left.address);
    for (const line of singleCopyWarnings({ traits: { ...traits, members } }, redundancy)) out.note(line);
  });
}

function detach(address: string, options: CommonOptions & { yes?: boolean }): Promise<void> {
  return withVolume(address, options, {}, async ({ whole, store, out }) => {
    await detachFromPool(whole, (pool) =>
      confirm(
        `Is ${quote(store.address)} a copy, and not a member of ${pool} under another address?`,
        options,
      ),
    );
    out.summary({ store: store.address }, [`${quote(store.address)} stands alone now.`]);
  });
}
