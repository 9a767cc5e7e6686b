import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import busboy from 'busboy';
import type { Request } from 'express';
import type { World } from '../world.ts';

export interface Form {
  fields: [string, string][];
  /** The `photo` part. Its length stops one byte past the limit. */
  photo?: { file: string; name: string; bytes: number };
}

/** Reads a multipart body at the line's pace, and streams its photo into `file`. */
export async function receiveForm(world: World, request: Request, file: string): Promise<Form> {
  const form: Form = { fields: [] };
  if (!request.is('multipart/form-data')) return form;
  const parser = busboy({ headers: request.headers, limits: { fileSize: world.settings.maxPhotoBytes + 1 } });
  let written: Promise<unknown> | undefined;
  parser.on('field', (name, value) => form.fields.push([name, value]));
  parser.on('file', (name, content, { filename }) => {
    if (name !== 'photo' || !filename || written) {
      content.resume();
      return;
    }
    const sink = createWriteStream(file, { highWaterMark: 1024 * 1024 });
    written = pipeline(content, sink).then(
      () => {
        form.photo = { file, name: filename, bytes: sink.bytesWritten };
      },
      (error) => parser.destroy(error),
    );
  });

  async function* paced(chunks: AsyncIterable<Buffer>) {
    for await (const chunk of chunks) {
      await world.up.carry(chunk.length, world.settings.upMbit);
      world.counters.bytesUp += chunk.length;
      yield chunk;
    }
  }

  await pipeline(request, paced, parser).finally(() => written);
  return form;
}
