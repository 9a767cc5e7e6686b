/** The content security policy. It goes in a `<meta>` tag, so that it holds on any static host. */
export function policy({ script, style, font }: { script: string; style: string; font: string }): string {
  return [
    "default-src 'none'",
    `script-src ${script} 'wasm-unsafe-eval'`,
    `style-src ${style}`,
    `font-src ${font}`,
    "manifest-src 'self' data:",
    "worker-src 'self' blob:",
    "img-src 'self' blob: data:",
    "media-src 'self' blob:",
    "frame-src 'self' blob:",
    // The store may be on any host.
    "connect-src 'self' https: http://localhost:* http://127.0.0.1:*",
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
}
