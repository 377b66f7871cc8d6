import { isAbsolute } from 'node:path';
import { invalid, messageOf, quote, UserError } from '../platform/errors.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { hubFileUrl } from '../platform/network/hub.ts';
import { requireText } from '../platform/text.ts';
import type { HubSourceInput } from './models.inputs.ts';
import type { HubSource } from './source.ts';

/** Enough to fill a runner's batch. */
export const HUB_CONCURRENCY = 64;

const FIELD = 'source.hub.repository';
const PATH = ['input', ...FIELD.split('.')];

export async function toHubSource(
  context: TeamContext,
  input: HubSourceInput,
  token: string | null,
): Promise<HubSource> {
  const repository = requireText(FIELD, input.repository, 1000)
    .trim()
    .replace(/^https:\/\/huggingface\.co\//, '');
  const source = { kind: 'HUB', repository, precision: input.precision ?? null } as const;
  if (isAbsolute(repository)) {
    if (!context.caller.isOperator)
      throw new UserError('FORBIDDEN', 'Only the operator may use a local path. Name a repository.', PATH);
    if (input.revision) throw invalid('source.hub.revision', 'A local folder has no revisions. Leave revision out.');
    return { ...source, revision: null };
  }
  const revision = requireText('source.hub.revision', input.revision || 'main', 250);
  const url = hubFileUrl(context.config.hubUrl, repository, revision, 'config.json');
  if (!url)
    throw invalid(FIELD, `${quote(repository)} is neither a repository such as owner/name nor an absolute path.`);
  return { ...source, revision: await resolveCommit(new URL(url), repository, revision, token) };
}

/**
 * Asks the hub which commit a revision is. It asks for a file, with this caller's token alone: that also proves their
 * right to gated weights, which a runner may already hold for another team.
 */
async function resolveCommit(url: URL, repository: string, revision: string, token: string | null): Promise<string> {
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  for (let hops = 0; ; hops++) {
    const response = await fetch(url, {
      method: 'HEAD',
      headers,
      redirect: 'manual',
      signal: AbortSignal.timeout(30_000),
    }).catch((error: Error) => {
      throw unreachable(messageOf(error.cause ?? error));
    });
    const commit = response.headers.get('x-repo-commit');
    if (response.status < 400 && commit) return commit;
    // A renamed repository redirects.
    const location = response.headers.get('location');
    if (!location?.startsWith('/') || location.startsWith('//') || hops === 3)
      throw refusal(response, repository, revision);
    url = new URL(location, url);
  }
}

function unreachable(cause: string): UserError {
  return new UserError('HUB_UNAVAILABLE', `The model hub did not answer (${cause}). Try again later.`, PATH);
}

function refusal({ status, headers }: Response, repository: string, revision: string): UserError {
  switch (headers.get('x-error-code')) {
    case 'GatedRepo':
      return invalid(
        'source.hub.token',
        `${repository} is gated. Accept its terms on the hub, and give a token of that account.`,
      );
    case 'RevisionNotFound':
      return invalid(
        'source.hub.revision',
        `${repository} has no revision ${quote(revision)}. Give a branch, tag or commit.`,
      );
    case 'EntryNotFound':
      return invalid(FIELD, `${repository} has no config.json. Name a repository in the format of transformers.`);
    default:
      if (![401, 403, 404].includes(status)) return unreachable(`HTTP ${status}`);
      return new UserError(
        'NOT_FOUND',
        `The hub shows no ${repository} at ${quote(revision)}. Check both, or give a token if it is private.`,
        PATH,
      );
  }
}
