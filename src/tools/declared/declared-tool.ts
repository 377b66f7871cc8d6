import type { DeclaredTool, Tool, ToolResult } from '../../../evaluators/tools/tool.ts';
import { standardIdentifier } from './standard-names.ts';
import type { ToolServer } from './tool-server.ts';

/** Raise it when the same call could give another observation. */
export const DECLARED_VERSION = 1;

/** One of an example's own APIs. */
export function declaredTool(declared: DeclaredTool, server: ToolServer): Tool {
  const { name, description, parameters } = declared;
  const wireName = (raw: string): string => standardIdentifier(raw) || raw;

  async function call(argument: string): Promise<ToolResult> {
    const given = readObject(argument);
    if (!given) {
      return { observation: `The argument of ${name} must be a JSON object of its parameters.`, isRejected: true };
    }
    // Models write null for a parameter that they mean to leave out.
    const entries = Object.entries(given).filter(([, value]) => value !== null);
    const values = new Map(entries.map(([raw, value]) => [wireName(raw), value]));
    const missing = parameters.filter((parameter) => parameter.required && !values.has(wireName(parameter.name)));
    if (missing.length === 0) return server.call(declared, Object.fromEntries(values));
    const names = missing.map((parameter) => parameter.name).join(', ');
    return { observation: `The argument of ${name} lacks what it requires: ${names}.`, isRejected: true };
  }

  return { name, description, parameters, takes: 'json', call };
}

/** As in ToolBench, no argument at all stands for `{}`. */
function readObject(argument: string): object | null {
  try {
    const value: unknown = JSON.parse(argument.trim() || '{}');
    // Nesting can be shallow enough to parse and yet too deep to send.
    JSON.stringify(value);
    return typeof value === 'object' && !Array.isArray(value) ? value : null;
  } catch {
    return null;
  }
}
