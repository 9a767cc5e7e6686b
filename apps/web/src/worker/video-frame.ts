import { CanvasSink, type InputVideoTrack } from 'mediabunny';

/** Upright. Undefined if this browser cannot decode the video. */
export async function firstFrame(track: InputVideoTrack): Promise<OffscreenCanvas | undefined> {
  if (!(await track.canDecode())) return undefined;
  const frame = await new CanvasSink(track).getCanvas(await track.getFirstTimestamp());
  return frame?.canvas as OffscreenCanvas | undefined;
}
