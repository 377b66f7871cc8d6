import { UserError } from '../platform/errors.ts';
import { requireTeam } from '../platform/graphql/access.ts';
import type { Routes } from '../platform/http/server.ts';
import { requireFileSize, storeFile } from './file-store.ts';

export const uploadRoute: Routes = (server) => {
  // Whatever its content type, the body is the file.
  server.removeAllContentTypeParsers();
  server.addContentTypeParser('*', (_request, _body, done) => done(null));

  server.post<{ Querystring: { name?: string | string[] } }>('/files', async (request) => {
    const context = { ...request.errata, caller: requireTeam(request.errata.caller) };
    if (request.headers['content-type']?.startsWith('multipart/')) {
      throw new UserError('BAD_REQUEST', "Send the file's raw bytes as the body (curl --data-binary), not a form.");
    }
    requireFileSize(Number(request.headers['content-length'] ?? 0));
    const bytes = request.raw.iterator({ destroyOnReturn: false });
    const { id, name, size, digest } = await storeFile(context, String(request.query.name ?? 'upload'), bytes);
    return { id, name, size, sha256: digest };
  });
};
