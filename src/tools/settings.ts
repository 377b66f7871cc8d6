import type { Reach } from '../platform/network/address-rule.ts';

/** A word, since a digest of settings does not tell null from false. */
export type Rerank = 'IF_POSSIBLE' | 'ALWAYS' | 'NEVER';

interface Versioned {
  /** Of the tool's behaviour, so that evaluations with different ones never share a leaderboard entry. */
  version: number;
}

export interface CalculatorSettings extends Versioned {
  kind: 'CALCULATOR';
  significantDigits: number | null;
}

export interface CommonSearchSettings extends Versioned {
  snippets: number;
  rerank: Rerank;
}

export interface PassageSearchSettings extends CommonSearchSettings {
  kind: 'PASSAGE_SEARCH';
  datasetId: string;
}

export interface WebSearchSettings extends CommonSearchSettings {
  kind: 'WEB_SEARCH';
}

export interface DeclaredSettings extends Versioned {
  kind: 'DECLARED';
  serverUrl: string;
  reach: Reach;
}

export type SearchSettings = PassageSearchSettings | WebSearchSettings;

/** One tool as an evaluation stores it. Its secret, if it has one, is kept apart under its `kind`. */
export type ToolSettings = CalculatorSettings | SearchSettings | DeclaredSettings;

export function isSearch(settings: ToolSettings): settings is SearchSettings {
  return settings.kind === 'PASSAGE_SEARCH' || settings.kind === 'WEB_SEARCH';
}

/** A few words that anyone may see: they name no dataset and no server. */
export function toolLabel(settings: ToolSettings): string {
  switch (settings.kind) {
    case 'CALCULATOR':
      return settings.significantDigits ? `calculator (${settings.significantDigits} digits)` : 'calculator';
    case 'PASSAGE_SEARCH':
      return searchLabel('passage search', settings);
    case 'WEB_SEARCH':
      return searchLabel('web search', settings);
    case 'DECLARED':
      return 'declared tools';
  }
}

function searchLabel(name: string, { snippets, rerank }: SearchSettings): string {
  return `${name} (top ${snippets}${{ IF_POSSIBLE: '', ALWAYS: ', re-ranked', NEVER: ', not re-ranked' }[rerank]})`;
}

export function toolDatasetIds(settings: ToolSettings[]): string[] {
  return settings.flatMap((tool) => (tool.kind === 'PASSAGE_SEARCH' ? [tool.datasetId] : []));
}
