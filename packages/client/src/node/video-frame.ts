import { execFile } from 'node:child_process';
import {
  BufferTarget,
  EncodedPacketSink,
  EncodedVideoPacketSource,
  type InputVideoTrack,
  Mp4OutputFormat,
  Output,
  WebMOutputFormat,
} from 'mediabunny';
import { THUMBNAIL_EDGE } from '../media/kinds.ts';

const PATIENCE_MS = 30_000;
const MOST_FRAME_BYTES = 8 * 1024 * 1024;

/** A video of the first frame alone. It goes through a pipe, so that nothing of a volume reaches a disk in the clear. */
async function clipOf(track: InputVideoTrack) {
  const [codec, decoderConfig] = [await track.getCodec(), await track.getDecoderConfig()];
  const packet = await new EncodedPacketSink(track).getFirstKeyPacket();
  if (!codec || !decoderConfig || !packet) return undefined;
  const container = codec === 'vp8' ? 'webm' : 'mp4';
  const format =
    container === 'webm' ? new WebMOutputFormat() : new Mp4OutputFormat({ fastStart: 'in-memory' });
  const [output, source] = [
    new Output({ format, target: new BufferTarget() }),
    new EncodedVideoPacketSource(codec),
  ];
  output.addVideoTrack(source, container === 'mp4' ? { rotation: await track.getRotation() } : {});
  await output.start();
  await source.add(packet.clone({ timestamp: 0, duration: 1 }), { decoderConfig });
  await output.finalize();
  return { container, bytes: new Uint8Array(output.target.buffer as ArrayBuffer) };
}

/** A small upright PNG. Undefined if ffmpeg is not installed, or cannot decode the video. */
export async function firstFrame(track: InputVideoTrack): Promise<Uint8Array | undefined> {
  const clip = await clipOf(track);
  if (!clip) return undefined;
  const scale = `scale='min(${THUMBNAIL_EDGE},iw)':'min(${THUMBNAIL_EDGE},ih)':force_original_aspect_ratio=decrease`;
  const input = ['-loglevel', 'quiet', '-protocol_whitelist', 'pipe', '-f', clip.container, '-i', 'pipe:0'];
  const output = ['-frames:v', '1', '-vf', scale, '-c:v', 'png', '-f', 'image2pipe', 'pipe:1'];
  // It has no use for the password and credentials that the environment may hold.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(FFS|AWS|FLICKR)_/.test(name)),
  );
  const options = { encoding: 'buffer', timeout: PATIENCE_MS, maxBuffer: MOST_FRAME_BYTES, env } as const;
  return new Promise((resolve) => {
    const ffmpeg = execFile('ffmpeg', [...input, ...output], options, (error, frame) =>
      resolve(error ? undefined : frame),
    );
    ffmpeg.stdin?.on('error', () => {}).end(clip.bytes);
  });
}
