import { splitReasoning } from './answers/reasoning.ts';
import { type Episode, isFinishing, type Message } from './conversation.ts';
import type { Labels } from './labels.ts';

/** A model's try at a question. */
export interface Attempt extends Labels {
  /** The whole conversation, less any shots. */
  messages: Message[];
  /** What the model wrote, cut where labels can point at it. */
  steps: string[];
  /** It met the token or turn limit. */
  truncated?: boolean;
}

/** An agent's turns, or else the parts of the last reply. */
export function stepsOf(messages: Message[]): string[] {
  const replies = messages.filter(({ role, isShot }) => role === 'ASSISTANT' && !isShot);
  if (replies.some(({ turn }) => turn)) {
    return replies.map(({ content, toolCalls = [] }) =>
      [content, ...toolCalls.map(({ name, argument }) => `${name}(${argument})`)].join('\n').trim(),
    );
  }
  return cutSteps(replies.at(-1)?.content ?? '');
}

/** A reply's paragraphs, or else its lines, or else its sentences. */
export function cutSteps(reply: string): string[] {
  const { text } = splitReasoning(reply);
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
