import type { Question } from '../../evaluators/example.ts';
import { calculator, CALCULATOR_VERSION } from '../../evaluators/tools/calculator.ts';
import type { Tool } from '../../evaluators/tools/tool.ts';
import type { Signals } from '../models/model-gateway.ts';
import type { Runners } from '../models/runner/runners.ts';
import { digestOfOptions } from '../platform/digest.ts';
import type { Notice } from '../platform/graphql/notice.ts';
import type { Platform } from '../platform/platform.ts';
import { DECLARED_VERSION, declaredTool } from './declared/declared-tool.ts';
import { ToolServer } from './declared/tool-server.ts';
import { ensureIndex } from './search/build-index.ts';
import { PassageIndexes } from './search/passage-index.ts';
import { Rerankers, type RerankersPin } from './search/rerankers.ts';
import { SEARCH_VERSION, searchTool } from './search/search-tool.ts';
import { serper } from './search/serper.ts';
import { type DeclaredSettings, isSearch, type SearchSettings, toolDatasetIds, type ToolSettings } from './settings.ts';
import { Traffic } from './traffic.ts';

/** What an evaluation's tools depend on beyond their settings. */
export interface ToolsPin {
  rerankers: RerankersPin | null;
}

/** `identity` covers all that decides a call's result, but for its name and argument. Null: not worth caching. */
export type ServedTool = Tool & { identity: string | null };

const NOT_RERANKED: Notice = {
  code: 'SEARCH_NOT_RERANKED',
  message:
    'No runner could be started, so search showed its first candidates without re-ranking them. ' +
    'The operator can install Python or set ERRATA_RUNNER_URLS.',
};

export function isOutdated(tool: ToolSettings): boolean {
  return (
    tool.version !==
    (isSearch(tool) ? SEARCH_VERSION : tool.kind === 'DECLARED' ? DECLARED_VERSION : CALCULATOR_VERSION)
  );
}

/** A worker's one way to call tools. */
export class Toolbox {
  readonly #traffic: Traffic;
  readonly #indexes: PassageIndexes;
  readonly #rerankers: Rerankers;

  constructor(
    private readonly platform: Platform,
    runners: Runners,
  ) {
    this.#traffic = new Traffic(platform.config.outageMs);
    this.#indexes = new PassageIndexes(platform.database);
    this.#rerankers = new Rerankers(platform.config, runners, this.#traffic);
  }

  /** Builds the passage index, starts the runner and downloads the re-rankers, where that is still to do. */
  async pin(settings: ToolSettings[], signal: AbortSignal): Promise<{ pin: ToolsPin; notices: Notice[] }> {
    for (const datasetId of toolDatasetIds(settings)) await ensureIndex(this.platform.database, datasetId, signal);
    const rerank = settings.find(isSearch)?.rerank ?? 'NEVER';
    if (rerank === 'NEVER') return { pin: { rerankers: null }, notices: [] };
    if (rerank === 'IF_POSSIBLE' && !(await this.#rerankers.canBeHad(signal))) {
      return { pin: { rerankers: null }, notices: [NOT_RERANKED] };
    }
    return { pin: { rerankers: await this.#rerankers.pin(signal) }, notices: [] };
  }

  open(
    settings: ToolSettings[],
    pin: ToolsPin,
    secrets: Record<string, string>,
    signals: Signals,
  ): (example: Question) => ServedTool[] {
    const fixed = settings.flatMap((tool): ServedTool[] => {
      if (tool.kind === 'DECLARED') return [];
      if (isSearch(tool)) return [this.#search(tool, pin, secrets[tool.kind], signals)];
      return [{ ...calculator(tool), identity: null }];
    });
    const declared = settings.find((tool) => tool.kind === 'DECLARED');
    if (!declared) return () => fixed;
    const declaredBy = this.#declared(declared, secrets[declared.kind], signals);
    return (example) =>
      [...fixed, ...declaredBy(example)].filter(
        ({ name }, index, tools) => tools.findIndex((tool) => tool.name === name) === index,
      );
  }

  #search(settings: SearchSettings, { rerankers }: ToolsPin, key: string | undefined, signals: Signals): ServedTool {
    const { serperUrl } = this.platform.config;
    const { snippets } = settings;
    const [place, source, find] =
      settings.kind === 'WEB_SEARCH'
        ? ['the web', serperUrl, serper(serperUrl, key, this.#traffic, signals)]
        : ['a collection of passages', settings.datasetId, this.#indexes.firstStage(settings.datasetId, signals.halt)];
    return {
      ...searchTool(place, snippets, find, rerankers && this.#rerankers.open(rerankers, signals)),
      identity: digestOfOptions({ version: SEARCH_VERSION, source, snippets, rerankers }),
    };
  }

  #declared(
    settings: DeclaredSettings,
    key: string | undefined,
    signals: Signals,
  ): (example: Question) => ServedTool[] {
    const server = new ToolServer(settings, key, this.#traffic, signals);
    return ({ tools = [] }) =>
      tools.map((tool) => ({
        ...declaredTool(tool, server),
        identity: digestOfOptions({
          version: DECLARED_VERSION,
          serverUrl: settings.serverUrl,
          // What a server refuses under one key, it may answer under another.
          key,
          api: tool.api,
          required: tool.parameters.filter(({ required }) => required).map(({ name }) => name),
        }),
      }));
  }
}
