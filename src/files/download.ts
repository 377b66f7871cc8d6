import { messageOf, UserError } from '../platform/errors.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { storeFile } from './file-store.ts';
import { StoredFile } from './stored-file.ts';

const DOWNLOAD_TIMEOUT_MS = 3600_000;

export interface Download {
  /** On a host that the project or the operator chose. The address rule is not applied. */
  url: string;
  token?: string | null;
  /** Where it is known, a team downloads the file only once. */
  sha256?: string;
  /** What to do when the host refuses. */
  remedy: string;
}

/** Fetches a file into the team's store, and returns its id. */
export async function download(context: TeamContext, { url, token, sha256, remedy }: Download): Promise<string> {
  const kept =
    sha256 && (await context.database.manager.findOneBy(StoredFile, { teamId: context.caller.teamId, digest: sha256 }));
  if (kept) return kept.id;

  const failure = (cause: string, advice: string): UserError =>
    new UserError('DOWNLOAD_FAILED', `${url} could not be downloaded (${cause}). ${advice}`, ['input', 'source']);
  async function* bytes(): AsyncGenerator<Uint8Array> {
    try {
      // `fetch` drops the token when a redirect leaves the host.
      const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
      const response = await fetch(url, { headers, signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
      if (response.ok && response.body) return yield* response.body;
      await response.body?.cancel();
      throw failure(`HTTP ${response.status}`, response.status < 429 ? remedy : 'Try again later.');
    } catch (error) {
      if (error instanceof UserError) throw error;
      throw failure(messageOf((error as Error).cause ?? error), 'Try again, or fetch it yourself and upload it.');
    }
  }
  const file = await storeFile(context, url.slice(url.lastIndexOf('/') + 1), bytes());
  if (sha256 && file.digest !== sha256)
    throw failure(`its SHA-256 is ${file.digest}, not the pinned ${sha256}`, remedy);
  return file.id;
}
