/** The little that is used of it. A call that fails gives an object with a `code`. */
declare module 'libheif-js/libheif-wasm/libheif-bundle.mjs' {
  export interface Handle {
    code?: unknown;
    $$: { ptr: number };
  }

  export interface Libheif {
    HEAPU32: Uint32Array;
    _malloc(bytes: number): number;
    _heif_image_handle_get_list_of_thumbnail_IDs(handle: number, ids: number, most: number): number;
    heif_colorspace_RGB: unknown;
    heif_chroma_interleaved_RGBA: unknown;
    heif_context_alloc(): unknown;
    heif_context_read_from_memory(context: unknown, bytes: Uint8Array): unknown;
    heif_js_context_get_primary_image_handle(context: unknown): Handle;
    heif_js_context_get_image_handle(context: unknown, id: number): Handle;
    heif_image_handle_get_width(handle: Handle): number;
    heif_image_handle_get_height(handle: Handle): number;
    heif_js_decode_image2(
      handle: Handle,
      colours: unknown,
      chroma: unknown,
    ): Promise<{ channels?: { width: number; height: number; stride: number; data: Uint8Array }[] }>;
  }

  export default function start(options: { print(): void; printErr(): void }): Libheif;
}
