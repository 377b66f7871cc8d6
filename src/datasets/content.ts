import { z } from 'zod';
import { ERROR_TYPES } from '../../evaluators/labels.ts';
import { ACTION_FAULTS } from '../../evaluators/conversation.ts';
import type { Passage, Question } from '../../evaluators/example.ts';

/** What an example holds: a question, with or without an attempt at it, or a passage. */
export type Content = Question | Passage;

export function isPassage(content: Content): content is Passage {
  return 'text' in content;
}

// These schemas read an export, whose numbers arrive as text, and fix the order of fields that the digest is taken of.

const text = z.string();
const step = z.coerce.number().int().positive();

const message = z.object({
  role: z.enum(['SYSTEM', 'USER', 'ASSISTANT', 'TOOL']),
  content: text,
  reasoning: text.optional(),
  toolCalls: z.array(z.object({ id: text, name: text, argument: text })).optional(),
  toolCallId: text.optional(),
  isUntrained: z.literal(true).optional(),
  turn: z
    .object({
      thought: text,
      action: z.object({ name: text, argument: text }).nullable(),
      fault: z.enum(ACTION_FAULTS).optional(),
      cutOff: text.optional(),
    })
    .optional(),
});

export const attemptSchema = z.object({
  messages: z.array(message),
  steps: z.array(text),
  truncated: z.boolean().optional(),
  answerIsCorrect: z.boolean().optional(),
  f1: z.coerce.number().min(0).max(1).optional(),
  hasError: z.boolean().optional(),
  firstWrongStep: step.optional(),
  errors: z
    .array(z.object({ type: z.enum(ERROR_TYPES), description: text.optional(), step: step.optional() }))
    .optional(),
  correction: text.optional(),
  subquestions: z.array(text).optional(),
});

export const toolsSchema = z.array(
  z.object({
    name: text,
    description: text,
    parameters: z.array(z.object({ name: text, type: text, description: text, required: z.boolean() })),
    api: z.object({ category: text, toolName: text, apiName: text }).optional(),
  }),
);

/** The content with its fields in their stored order. */
export function canonical(content: Content): Content {
  if (isPassage(content)) return { title: content.title, text: content.text };
  const { question, references, choices, solution, tools, attempt } = content;
  return {
    question,
    references,
    choices,
    solution,
    tools: tools && toolsSchema.parse(tools),
    attempt: attempt && attemptSchema.parse(attempt),
  };
}
