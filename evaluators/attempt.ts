import { splitReasoning } from './answers/reasoning.ts';
import { type Episode, isFinishing, type Message } from './conversation.ts';

/** The rich-feedback paper's four, and one for the rest. */
export const ERROR_TYPES = [
  'FACTUAL_ERROR',
  'MISSING_FACTS',
  'IRRELEVANT_FACTS',
  'LOGICAL_INCONSISTENCY',
  'OTHER',
] as const;
export type ErrorType = (typeof ERROR_TYPES)[number];

export interface AttemptError {
  type: ErrorType;
  description?: string;
  /** Counted from 1. */
  step?: number;
}

/** What is known about an attempt's quality. A label that is left out is unknown. */
export interface Labels {
  answerIsCorrect?: boolean;
  /** How nearly right a TEXT answer is. */
  f1?: number;
  /** Whether the reasoning has an error, which is another matter than whether its answer is right. */
  hasError?: boolean;
  /** Counted from 1. */
  firstWrongStep?: number;
  errors?: AttemptError[];
  correction?: string;
  subquestions?: string[];
}

/** A model's try at a question. */
export interface Attempt extends Labels {
  /** The whole conversation, less any shots. */
  messages: Message[];
  /** What the model wrote, cut where labels can point at it. */
  steps: string[];
  /** It met the token or turn limit. */
  truncated?: boolean;
}

/** An agent's turns; else the reply's paragraphs, or its lines, or its sentences. */
export function stepsOf(messages: Message[]): string[] {
  const replies = messages.filter(({ role, isShot }) => role === 'ASSISTANT' && !isShot);
  if (replies.some(({ turn }) => turn)) {
    return replies.map(({ content, toolCalls = [] }) =>
      [content, ...toolCalls.map(({ name, argument }) => `${name}(${argument})`)].join('\n').trim(),
    );
  }
  const { text } = splitReasoning(replies.at(-1)?.content ?? '');
  const cuts = [/\n[^\S\n]*\n/, /\n/, /(?<=[\p{Ll}\d)]{2}[.!?]) +(?=\p{Lu})/u];
  const parts = cuts.map((cut) => text.split(cut).flatMap((part) => part.trim() || []));
  return parts.find((steps) => steps.length > 1) ?? parts[0]!;
}

/** The attempt as a scorer sees it. */
export function episodeOf({ messages, truncated }: Attempt): Episode {
  const last = messages.findLastIndex(({ role }) => role === 'ASSISTANT');
  const turn = messages[last]?.turn;
  return {
    messages,
    answerAt: last < 0 || (turn && !isFinishing(turn)) ? null : last,
    ending: truncated ? 'truncated' : 'finished',
    ...(turn && { isAgent: true }),
  };
}
