import { CALCULATOR_VERSION } from '../../evaluators/tools/calculator.ts';
import { datasetScope } from '../datasets/dataset.ts';
import { invalid, quote, requireBetween } from '../platform/errors.ts';
import type { TeamContext } from '../platform/graphql/context.ts';
import { reachOf, requireHeaderSecret, requireServerUrl } from '../platform/network/server-url.ts';
import { DECLARED_VERSION } from './declared/declared-tool.ts';
import { CANDIDATES, SEARCH_VERSION } from './search/search-tool.ts';
import { type CommonSearchSettings, isSearch, type ToolSettings } from './settings.ts';
import type { SearchOptions, ToolInput } from './tools.inputs.ts';

const MAX_DIGITS = 30;

/** Checks a request's tools, and parts what may be stored in the clear from the keys. `field` is the list's path. */
export async function freezeTools(
  context: TeamContext,
  field: string,
  inputs: ToolInput[],
): Promise<{ settings: ToolSettings[]; secrets: Record<string, string> }> {
  if (inputs.length === 0) throw invalid(field, 'Give at least one tool.');
  const settings: ToolSettings[] = [];
  const secrets: Record<string, string> = {};
  for (const [index, input] of inputs.entries()) {
    const [tool, secret] = await freezeTool(context, `${field}.${index}`, input);
    if (settings.some((other) => roleOf(other) === roleOf(tool))) {
      throw invalid(
        `${field}.${index}`,
        'An earlier tool has the same name. Give each kind once, and one search at most.',
      );
    }
    settings.push(tool);
    if (secret) secrets[tool.kind] = secret;
  }
  return { settings, secrets };
}

function roleOf(tool: ToolSettings): string {
  return isSearch(tool) ? 'search' : tool.kind;
}

async function freezeTool(
  context: TeamContext,
  field: string,
  { calculator, passageSearch, webSearch, declared }: ToolInput,
): Promise<[settings: ToolSettings, secret?: string | null]> {
  if (passageSearch) {
    const path = `${field}.passageSearch`;
    const { id, name, kind } = await datasetScope.require(context, `${path}.datasetId`, passageSearch.datasetId);
    if (kind !== 'PASSAGES') {
      throw invalid(`${path}.datasetId`, `The dataset ${quote(name)} holds ${kind}. Give one imported as PASSAGES.`);
    }
    return [{ kind: 'PASSAGE_SEARCH', datasetId: id, ...freezeSearch(path, passageSearch) }];
  }
  if (webSearch) {
    const path = `${field}.webSearch`;
    const key = requireHeaderSecret(`${path}.apiKey`, webSearch.apiKey);
    if (!key) throw invalid(`${path}.apiKey`, 'Web search needs a key from serper.dev.');
    return [{ kind: 'WEB_SEARCH', ...freezeSearch(path, webSearch) }, key];
  }
  if (declared) {
    const { href } = await requireServerUrl(context.caller, `${field}.declared.serverUrl`, declared.serverUrl);
    return [
      { kind: 'DECLARED', version: DECLARED_VERSION, serverUrl: href, reach: reachOf(context.caller) },
      requireHeaderSecret(`${field}.declared.apiKey`, declared.apiKey),
    ];
  }
  const significantDigits = calculator?.significantDigits ?? null;
  if (significantDigits !== null)
    requireBetween(`${field}.calculator.significantDigits`, significantDigits, 1, MAX_DIGITS);
  return [{ kind: 'CALCULATOR', version: CALCULATOR_VERSION, significantDigits }];
}

function freezeSearch(field: string, { snippets, rerank }: SearchOptions): CommonSearchSettings {
  return {
    version: SEARCH_VERSION,
    snippets: requireBetween(`${field}.snippets`, snippets, 1, CANDIDATES),
    rerank: rerank == null ? 'IF_POSSIBLE' : rerank ? 'ALWAYS' : 'NEVER',
  };
}
