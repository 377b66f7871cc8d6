import { invalid, requireBetween } from '../platform/errors.ts';
import type { Caller } from '../platform/graphql/context.ts';
import { reachOf, requireServerUrl } from '../platform/network/server-url.ts';
import { requireText } from '../platform/text.ts';
import type { EndpointSourceInput } from './models.inputs.ts';
import { defaultProfile } from './profile.ts';
import type { EndpointSource } from './source.ts';

export const DEFAULT_ENDPOINT_CONCURRENCY = 16;

export function requireConcurrency(field: string, value: number): number {
  return requireBetween(`${field}.maxConcurrency`, value, 1, 1024);
}

export function withoutNulls<T extends object>(
  given: T | null | undefined,
): { [Key in keyof T]?: NonNullable<T[Key]> } {
  return Object.fromEntries(Object.entries(given ?? {}).filter(([, value]) => value != null)) as object;
}

export async function toEndpointSource(
  caller: Caller,
  field: string,
  input: EndpointSourceInput,
): Promise<EndpointSource> {
  const url = await requireServerUrl(caller, `${field}.baseUrl`, input.baseUrl);
  const modelName = requireText(`${field}.modelName`, input.modelName, 500).trim();
  if (!modelName)
    throw invalid(`${field}.modelName`, 'modelName is empty. Give the name that the server knows the model by.');
  // People paste the whole address from a curl example.
  const path = url.pathname.replace(/(?:\/chat\/completions)?\/?$/, '');
  return {
    kind: 'ENDPOINT',
    baseUrl: `${url.origin}${path}${url.search}`,
    modelName,
    reach: reachOf(caller),
    profile: { ...defaultProfile(url.hostname, modelName), ...withoutNulls(input.profile) },
  };
}
