import { createHash } from 'node:crypto';
import { type LocalServer, startHttp } from './servers.ts';

interface FileVersion {
  fileId: string;
  fileName: string;
  action: 'upload' | 'hide';
  uploadTimestamp: number;
  bytes: Buffer;
}

export interface B2Host extends LocalServer {
  /** All that the bucket holds and bills, hidden or not, newest first. */
  versions: FileVersion[];
  /** The settings of an rclone remote called `b2` that leads here. Its bucket is `vault`. */
  env: Record<string, string>;
}

/** As much of Backblaze B2's own API as rclone uses: a host on which a plain deletion only hides a file. */
export async function startB2(): Promise<B2Host> {
  const versions: FileVersion[] = [];
  let count = 0;
  const infoOf = ({ bytes, ...version }: FileVersion) => ({
    ...version,
    size: bytes.length,
    contentLength: bytes.length,
    contentSha1: createHash('sha1').update(bytes).digest('hex'),
  });
  const current = () =>
    versions.filter(
      (version) =>
        version === versions.find(({ fileName }) => fileName === version.fileName) &&
        version.action === 'upload',
    );
  function add(fileName: string, action: FileVersion['action'], bytes = Buffer.of()) {
    versions.unshift({ fileId: `id-${++count}`, fileName, action, uploadTimestamp: Date.now(), bytes });
    return infoOf(versions[0]);
  }
  function listNames({ prefix = '' }: Record<string, string>) {
    const below = current().filter(({ fileName }) => fileName.startsWith(prefix));
    const folderOf = ({ fileName }: FileVersion) => /^[^/]*\//.exec(fileName.slice(prefix.length))?.[0];
    const folders = [...new Set(below.flatMap((version) => folderOf(version) ?? []))];
    const files = below.filter((version) => !folderOf(version)).map(infoOf);
    return { files: [...files, ...folders.map((name) => ({ fileName: prefix + name, action: 'folder' }))] };
  }
  const bucket = { bucketId: 'bucket', bucketName: 'vault' };
  const calls: Record<string, (fields: Record<string, string>) => object> = {
    b2_authorize_account() {
      const storageApi = { apiUrl: server.url, downloadUrl: server.url };
      return { accountId: 'account', authorizationToken: 'token', ...storageApi, apiInfo: { storageApi } };
    },
    b2_list_buckets: () => ({ buckets: [bucket] }),
    b2_create_bucket: () => bucket,
    b2_get_upload_url: () => ({ uploadUrl: `${server.url}/upload`, authorizationToken: 'token' }),
    b2_list_file_names: listNames,
    b2_hide_file: ({ fileName }) => add(fileName, 'hide'),
    b2_delete_file_version: ({ fileId }) =>
      infoOf(
        versions.splice(
          versions.findIndex((version) => version.fileId === fileId),
          1,
        )[0],
      ),
  };

  const server = await startHttp(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://host');
    const body = Buffer.concat(await request.toArray());
    const call = calls[pathname.split('/').at(-1) ?? ''];
    if (call) return void response.end(JSON.stringify(call(JSON.parse(body.toString() || '{}'))));
    if (pathname === '/upload') {
      const bytes =
        request.headers['x-bz-content-sha1'] === 'hex_digits_at_end' ? body.subarray(0, -40) : body;
      const name = decodeURIComponent(String(request.headers['x-bz-file-name']));
      return void response.end(JSON.stringify(add(name, 'upload', bytes)));
    }
    const file = current().find(
      ({ fileId, fileName }) =>
        fileId === searchParams.get('fileId') || decodeURIComponent(pathname) === `/file/vault/${fileName}`,
    );
    if (!file) return void response.writeHead(404).end('{"status":404,"code":"not_found"}');
    const [, start, last] = /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? '') ?? [];
    const part = file.bytes.subarray(Number(start ?? 0), last ? Number(last) + 1 : undefined);
    if (start && part.length === 0) return void response.writeHead(416).end('{"status":416}');
    response.writeHead(start ? 206 : 200, {
      'Content-Length': part.length,
      ...(start && {
        'Content-Range': `bytes ${start}-${Number(start) + part.length - 1}/${file.bytes.length}`,
      }),
      'X-Bz-File-Id': file.fileId,
      'X-Bz-File-Name': file.fileName,
      'X-Bz-Content-Sha1': infoOf(file).contentSha1,
      'X-Bz-Upload-Timestamp': file.uploadTimestamp,
    });
    response.end(part);
  });
  const settings = { TYPE: 'b2', ACCOUNT: 'account', KEY: 'the-b2-key', ENDPOINT: server.url };
  const env = Object.fromEntries(
    Object.entries(settings).map(([name, value]) => [`RCLONE_CONFIG_B2_${name}`, value]),
  );
  return { ...server, versions, env };
}
