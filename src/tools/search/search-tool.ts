import type { Passage } from '../../../evaluators/example.ts';
import type { Tool, ToolResult } from '../../../evaluators/tools/tool.ts';
import { clip } from '../clip.ts';

/** Raise it when the same query could give another observation. */
export const SEARCH_VERSION = 1;
export const CANDIDATES = 10;

const QUERY_LENGTH = 1000;
const TITLE_LENGTH = 200;
const TEXT_LENGTH = 1200;

/** The best `count` for a query, best first. */
export type FirstStage = (query: string, count: number) => Promise<Passage[]>;
export type SecondStage = (query: string, candidates: string[], count: number) => Promise<string[]>;

/** A passage as it is re-ranked and shown. */
export function snippetOf({ title, text }: Passage): string {
  return [clip(title ?? '', TITLE_LENGTH), clip(text, TEXT_LENGTH)].filter(Boolean).join(': ');
}

/** NAT's search tool. `place` completes "Searches …". */
export function searchTool(place: string, snippets: number, find: FirstStage, rerank: SecondStage | null): Tool {
  async function call(argument: string): Promise<ToolResult> {
    const query = clip(argument, QUERY_LENGTH);
    if (!/[^\s"'`]/.test(query))
      return { observation: 'The query is empty. Give words to search for.', isRejected: true };
    const candidates = [...new Set((await find(query, CANDIDATES)).map(snippetOf))];
    if (candidates.length === 0) return { observation: 'Nothing was found. Try other words.' };
    const best = rerank ? await rerank(query, candidates, snippets) : candidates.slice(0, snippets);
    return { observation: best.map((snippet, index) => `#${index + 1}: ${snippet}`).join(' ') };
  }

  return {
    name: 'search',
    description: `Searches ${place} and shows the most relevant results.`,
    parameters: [{ name: 'query', type: 'string', description: 'What to search for.', required: true }],
    takes: 'text',
    call,
    demonstrate: ({ question }) => [{ thought: 'I should search for the facts that this needs.', argument: question }],
  };
}
