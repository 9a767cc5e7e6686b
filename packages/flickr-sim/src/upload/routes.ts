import { rm } from 'node:fs/promises';
import { type Request, type Response, Router } from 'express';
import { permits } from '../accounts.ts';
import { authenticate, parametersOf } from '../oauth/signature.ts';
import type { Photo } from '../photo.ts';
import { Refusal, xmlRefusal, xmlReply } from '../replies.ts';
import { pause } from '../traffic.ts';
import type { World } from '../world.ts';
import { Duplicate, replace, type Submission, upload } from './actions.ts';
import { receiveForm } from './form.ts';

type Action = (submission: Submission) => Promise<Photo>;

function replyTo(action: Action, outcome: Photo | Refusal): string {
  if (outcome instanceof Duplicate) {
    const details = `<duplicate_photo_id>${outcome.photoId}</duplicate_photo_id>`;
    return xmlRefusal(outcome, `\n${details}\n<duplicate_photo_status>ok</duplicate_photo_status>`);
  }
  if (outcome instanceof Refusal) return xmlRefusal(outcome);
  const secrets = ` secret="${outcome.secret}" originalsecret="${outcome.originalSecret}"`;
  return xmlReply('ok', `<photoid${action === replace ? secrets : ''}>${outcome.id}</photoid>`);
}

function issueTicket(world: World, outcome: Photo | Refusal): string {
  const id = `78701040-${72_157_000_000 + world.tickets.size}`;
  world.tickets.set(id, { time: world.now(), photoId: outcome instanceof Refusal ? undefined : outcome.id });
  return xmlReply('ok', `<ticketid>${id}</ticketid>`);
}

async function handle(world: World, action: Action, request: Request, response: Response): Promise<void> {
  function send(xml: string): void {
    if (world.settings.uploadCors) response.setHeader('Access-Control-Allow-Origin', '*');
    response.type('text/xml').send(xml);
  }
  const refuse = (code: number) => send(xmlRefusal(new Refusal(code)));
  const file = world.library.newFile();
  let stored = false;
  try {
    const { fields, photo } = await receiveForm(world, request, file);
    if (world.throttles('api', response)) return;
    const fault = world.faults.next(['upload', 'write']);
    if (fault?.when === 'before') return world.strike(fault, response, refuse);
    const parameters = parametersOf(request, fields);
    const token = authenticate(world, request, parameters);
    if (!permits(token, 'write')) return refuse(99);

    await pause(world.settings.uploadDelayMs);
    const account = world.library.ownerOf(token);
    const outcome = await action({ world, account, parameters, photo }).catch((error) => {
      if (error instanceof Refusal) return error;
      throw error;
    });
    stored = !(outcome instanceof Refusal);
    if (stored) world.counters.uploads++;
    if (fault) return world.strike(fault, response, refuse);
    response.setHeader('Date', new Date(world.now()).toUTCString());
    send(parameters.get('async') === '1' ? issueTicket(world, outcome) : replyTo(action, outcome));
  } finally {
    if (!stored) await rm(file, { force: true });
  }
}

/** Upload and replace. They answer in XML with HTTP 200, whatever `format` says and however they end. */
export function uploadRoutes(world: World): Router {
  return Router()
    .post('/upload', (request, response) => handle(world, upload, request, response))
    .post('/replace', (request, response) => handle(world, replace, request, response));
}
