import { z } from 'zod';
import type { DeclaredTool, Parameter } from '../../../evaluators/tools/tool.ts';
import { keyIn, type Layout, nestedIn, optionalText, textIn } from './layout.ts';

const TYPES: Record<string, string> = { NUMBER: 'number', BOOLEAN: 'boolean' };

const parameters = z.array(z.object({ name: z.string(), type: optionalText, description: optionalText })).nullish();
const apis = z.array(
  z.object({
    category_name: z.string(),
    tool_name: z.string(),
    api_name: z.string(),
    api_description: optionalText,
    required_parameters: parameters,
    optional_parameters: parameters,
  }),
);

function slug(name: string): string {
  return name
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean)
    .join('_');
}

function toParameters(given: z.infer<typeof parameters>, required: boolean): Parameter[] {
  return (given ?? []).map(({ name, type, description }) => ({
    name,
    type: TYPES[type?.toUpperCase() ?? ''] ?? 'string',
    description: description?.trim() ?? '',
    required,
  }));
}

/** ToolBench's and StableToolBench's queries, each with the APIs that it may use. */
export const toolbench: Layout = {
  name: 'toolbench',
  kind: 'QUESTIONS',
  columns: [['query', 'api_list']],
  reader: () => (fields) => {
    const taken = new Set<string>();
    const tools = nestedIn(fields, 'api_list', apis).map((api): DeclaredTool => {
      const usual = `${slug(api.api_name)}_for_${slug(api.tool_name)}`.slice(-64);
      const name = taken.has(usual) ? `${usual.slice(-58)}_${taken.size}` : usual;
      taken.add(name);
      return {
        name,
        description: api.api_description?.trim() ?? '',
        parameters: [...toParameters(api.required_parameters, true), ...toParameters(api.optional_parameters, false)],
        api: { category: api.category_name, toolName: api.tool_name, apiName: api.api_name },
      };
    });
    return {
      key: keyIn(fields, 'query_id'),
      content: { question: textIn(fields, 'query'), references: [], tools },
      tags: {},
    };
  },
};
