import type { Primitives } from './primitives.ts';

/** The patched fuse-native module. It moves the kernel's messages, which `../protocol` reads and writes. */
export interface Addon {
  readonly sizeof_fuse_thread_t: number;
  readonly primitives?: Primitives;
  /** `state` is the module's own memory, and must be kept alive. */
  fuse_native_mount(
    mountPoint: string,
    options: string,
    state: Buffer,
    self: object,
    handlers: [onRequest: () => void, onEnd: () => void],
  ): void;
  /** Where the next requests arrive. */
  receiveInto(buffer: Uint8Array): void;
  /** Where messages to the kernel are put together. */
  sendFrom(buffer: Uint8Array): void;
  /** Sends the first `length` bytes of that, and then the pieces. False if the kernel had stopped waiting. */
  sendMessage(length: number, pieces?: Uint8Array[]): boolean;
  /** Sends messages, each in two halves, from another thread, since the kernel may wait for a reply before it takes them. */
  notify(threaded: true, halves: Uint8Array[]): Promise<boolean>;
  /** Stops serving, even though programs still have files open. */
  disconnect(): void;
}
