import type { Message } from './conversation.ts';
import type { ToolSignature } from './tools/tool.ts';

export interface OpenAiMessage {
  role: string;
  content: string;
  tool_calls?: object[];
  tool_call_id?: string;
}

export function toOpenAiMessage({ role, content, toolCalls, toolCallId }: Message): OpenAiMessage {
  return {
    role: role.toLowerCase(),
    // Strict JSON parsers refuse a lone surrogate.
    content: content.toWellFormed(),
    tool_calls: toolCalls?.map(({ id, name, argument, extra }) => ({
      id,
      type: 'function',
      function: { name, arguments: argument.toWellFormed() },
      extra_content: extra,
    })),
    tool_call_id: toolCallId,
  };
}

export function toOpenAiTool({ name, description, parameters }: ToolSignature): object {
  const properties = Object.fromEntries(
    parameters.map((field) => [field.name, { type: field.type, description: field.description }]),
  );
  const required = parameters.filter((field) => field.required).map((field) => field.name);
  return { type: 'function', function: { name, description, parameters: { type: 'object', properties, required } } };
}
