import { z } from 'zod';
import type { Message, Role } from '../../../evaluators/conversation.ts';
import { optionalText } from './layout.ts';

const ROLES: Record<string, Role> = {
  system: 'SYSTEM',
  developer: 'SYSTEM',
  user: 'USER',
  human: 'USER',
  assistant: 'ASSISTANT',
  gpt: 'ASSISTANT',
  tool: 'TOOL',
  function: 'TOOL',
  observation: 'TOOL',
};

const role = z
  .string()
  .toLowerCase()
  .pipe(z.enum(Object.keys(ROLES)))
  .optional();
const content = z
  .union([
    z.string(),
    z.array(z.object({ text: z.string() })).transform((parts) => parts.map(({ text }) => text).join('')),
  ])
  .nullish();
const flag = z
  .union([z.boolean(), z.stringbool({ truthy: ['1', '1.0', 'true'], falsy: ['0', '0.0', 'false'] })])
  .nullish();
const call = z.object({ id: optionalText, function: z.object({ name: z.string(), arguments: z.unknown() }) });

/** OpenAI's messages, and ShareGPT's, with `weight` or `loss` to keep a turn out of training. */
export const messagesSchema = z.array(
  z
    .object({
      role,
      from: role,
      content,
      value: content,
      reasoning: optionalText,
      weight: flag,
      loss: flag,
      tool_calls: z.array(call).nullish(),
      tool_call_id: optionalText,
    })
    .refine((message) => message.role ?? message.from, 'a message needs a role')
    .transform((message): Message => {
      const speaker = ROLES[(message.role ?? message.from)!]!;
      const toolCalls = (message.tool_calls ?? []).map(({ id, function: { name, arguments: given } }) => ({
        id: id ?? '',
        name,
        argument: typeof given === 'string' ? given : JSON.stringify(given ?? {}),
      }));
      return {
        role: speaker,
        content: message.content ?? message.value ?? '',
        reasoning: message.reasoning || undefined,
        toolCalls: toolCalls.length > 0 ? toolCalls : undefined,
        toolCallId: message.tool_call_id || undefined,
        isUntrained: (speaker === 'ASSISTANT' && (message.weight ?? message.loss) === false) || undefined,
      };
    }),
);
