import { type Client, CommandError } from './client.ts';
import { datasetId } from './names.ts';

export const STRATEGIES = {
  direct: 'direct',
  cot: 'chainOfThought',
  'chain-of-thought': 'chainOfThought',
  react: 'react',
};

export interface StrategyOptions {
  strategy: keyof typeof STRATEGIES;
  instruction?: string;
  template?: string;
  shots?: number;
  shotsDataset?: string;
  calculator?: boolean;
  search?: string;
  maxTurns?: number;
  nativeToolCalls?: boolean;
}

/** The API's StrategyInput. */
export async function strategyOf(client: Client, options: StrategyOptions): Promise<object> {
  const { strategy, instruction, template, shots, shotsDataset, calculator, search, maxTurns, nativeToolCalls } =
    options;
  const shotsDatasetId = shotsDataset && (await datasetId(client, shotsDataset));
  const prompt = { instruction, template, shots, shotsDatasetId };
  if (strategy !== 'react') {
    if ([calculator, search, maxTurns, nativeToolCalls].some((option) => option !== undefined)) {
      throw new CommandError('--calculator, --search, --max-turns and --native-tool-calls need --strategy react.');
    }
    return { [STRATEGIES[strategy]]: prompt };
  }
  const tools: object[] = [];
  if (calculator) tools.push({ calculator: {} });
  if (search) tools.push({ passageSearch: { datasetId: await datasetId(client, search) } });
  if (tools.length === 0) throw new CommandError('--strategy react needs a tool: add --calculator or --search.');
  return { react: { prompt, tools, maxTurns, nativeToolCalls } };
}
