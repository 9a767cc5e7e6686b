interface Writable {
  writev(pieces: Uint8Array[], offset: number): Promise<{ bytesWritten: number }>;
}

/** A disk that fills takes part of a write without an error, and refuses only the next. */
export async function writeAll(file: Writable, pieces: Uint8Array[], offset: number): Promise<void> {
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  if (length === 0) return;
  const { bytesWritten } = await file.writev(pieces, offset);
  if (bytesWritten < length) {
    await writeAll(file, [Buffer.concat(pieces).subarray(bytesWritten)], offset + bytesWritten);
  }
}
