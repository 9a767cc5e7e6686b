import { copyFile, cp, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Replaces everything from the text `from` up to, but not including, the next `until`. */
interface Edit {
  from: string;
  until?: string;
  to: string;
}

/**
 * Our patch to fuse-native.c. Its mount call, its table of handlers and its way of calling them stay.
 * Its threads and path-based operations give way to native/session.c, which says why.
 */
const PATCH: Edit[] = [
  { from: 'static int IS_ARRAY_BUFFER_DETACH_SUPPORTED', until: '#define FUSE_NATIVE_CALLBACK', to: '' },
  { from: '#define FUSE_NATIVE_HANDLER', until: '// Data structures', to: '' },
  {
    from: 'typedef struct {\n  napi_ref self;',
    until: 'NAPI_METHOD(fuse_native_mount)',
    to: '#include "session.c"\n\n',
  },
  { from: '  napi_create_reference(env, argv[4]', until: '\n\n', to: '  napi_value handlers = argv[4];' },
  { from: '  struct fuse_operations ops', until: '  int _argc', to: '' },
  {
    from: '  struct fuse *fuse = fuse_new',
    until: 'NAPI_INIT()',
    to: `  ft->ch = ch;
  if (!start_session(ft, &args)) {
    fuse_unmount(mnt, ch);
    napi_throw_error(env, "fuse failed", "fuse failed");
  }
  return NULL;
}

`,
  },
  {
    from: 'NAPI_INIT()',
    to: `NAPI_INIT() {
  NAPI_EXPORT_SIZEOF(fuse_thread_t)
  NAPI_EXPORT_FUNCTION(fuse_native_mount)
  export_session(env, exports);
}
`,
  },
];

function applyEdit(source: string, { from, until, to }: Edit): string {
  const start = source.indexOf(from);
  const end = until === undefined ? source.length : source.indexOf(until, start);
  if (start < 0 || end < 0) throw new Error(`The patch does not fit this version of fuse-native at: ${from}`);
  return source.slice(0, start) + to + source.slice(end);
}

/** It is an optional dependency: without it everything but the mount still builds. */
function findFuseNative(): string | undefined {
  try {
    return createRequire(import.meta.url).resolve('fuse-native/fuse-native.c');
  } catch {
    return undefined;
  }
}

/**
 * Writes the C that `ffs mount` compiles on first use. This runs when FFS is built, so an installed
 * package carries the patch already applied, and installing it runs no compiler and needs no FUSE.
 */
export async function writeBindingSource(directory: string): Promise<void> {
  const fuseNative = findFuseNative();
  if (!fuseNative) return;
  const macros = createRequire(fuseNative).resolve('napi-macros/napi-macros.h');
  const { version, license, author } = JSON.parse(
    await readFile(join(dirname(fuseNative), 'package.json'), 'utf8'),
  );
  const credit = `// From fuse-native ${version} by ${author}, ${license} licence. Patched for FFS.\n`;

  await cp(fileURLToPath(new URL('native', import.meta.url)), directory, { recursive: true });
  await writeFile(
    join(directory, 'fuse-native.c'),
    credit + PATCH.reduce(applyEdit, await readFile(fuseNative, 'utf8')),
  );
  await copyFile(macros, join(directory, 'napi-macros.h'));
  await copyFile(join(dirname(macros), 'LICENSE'), join(directory, 'LICENSE.napi-macros'));
}
