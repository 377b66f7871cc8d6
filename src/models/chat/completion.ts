import { z } from 'zod';
import type { Reply } from '../../../evaluators/conversation.ts';

/** A model's reply, and what it cost. Tokens are null where the endpoint does not count them. */
export interface Completion {
  reply: Reply;
  promptTokens: number | null;
  completionTokens: number | null;
  /** The server refused the prompt, and the model never saw it. */
  isRefusal?: true;
}

const text = z.string().nullish().catch(null);
const count = z.int32().nonnegative().nullish().catch(null);
const parts = z.array(z.object({ type: text, text, summary: text, thinking: z.unknown().optional() }));

const body = z.object({
  choices: z.tuple(
    [
      z.object({
        finish_reason: text,
        error: z.null().optional(),
        message: z.object({
          content: z.union([z.string(), parts]).nullish(),
          refusal: text,
          tool_calls: z
            .array(
              z.object({
                id: text,
                function: z.object({ name: text, arguments: z.unknown() }),
                extra_content: z.unknown().optional(),
              }),
            )
            .nullish(),
          reasoning: text,
          reasoning_content: text,
          reasoning_details: parts.nullish().catch(null),
        }),
      }),
    ],
    z.unknown(),
  ),
  usage: z.object({ prompt_tokens: count, completion_tokens: count }).nullish().catch(null),
});

const FAILED_FINISHES = new Set(['error', 'abort', 'insufficient_system_resource']);
const LIMIT_FINISHES = new Set(['length', 'max_tokens', 'model_length']);

function textOfParts(found: z.infer<typeof parts>): string {
  return found.map((part) => part.text ?? part.summary ?? '').join('');
}

function thinkingOf({ thinking }: z.infer<typeof parts>[number]): string {
  return typeof thinking === 'string' ? thinking : textOfParts(parts.safeParse(thinking).data ?? []);
}

/** Reads the body of a 200. Null when it is no reply after all: an error, or nothing with no reason for it. */
export function readCompletion(json: unknown): Completion | null {
  const { data } = body.safeParse(json);
  if (!data) return null;
  const [{ message, finish_reason }] = data.choices;
  const finish = finish_reason?.toLowerCase() ?? '';
  const { content } = message;
  const written = Array.isArray(content)
    ? textOfParts(content.filter(({ type }) => (type ?? 'text') === 'text'))
    : content;
  if (FAILED_FINISHES.has(finish) || (!finish && !written && !message.tool_calls?.length)) return null;

  const reasoning =
    message.reasoning ||
    message.reasoning_content ||
    textOfParts(message.reasoning_details ?? []) ||
    (Array.isArray(content) ? content.map(thinkingOf).join('') : '');
  const reply: Reply = {
    text: written || (message.refusal ?? ''),
    reasoning: reasoning || null,
    ending: LIMIT_FINISHES.has(finish) ? 'truncated' : 'finished',
  };
  if (message.tool_calls?.length) {
    reply.toolCalls = message.tool_calls.map(({ id, function: { name, arguments: given }, extra_content }) => ({
      id: id ?? '',
      name: name ?? '',
      argument: typeof given === 'string' ? given || '{}' : JSON.stringify(given ?? {}),
      extra: extra_content,
    }));
  }
  if (finish === 'content_filter') Object.assign(reply, { ending: 'rejected', rejection: 'The reply was filtered.' });
  return {
    reply,
    promptTokens: data.usage?.prompt_tokens ?? null,
    completionTokens: data.usage?.completion_tokens ?? null,
  };
}
