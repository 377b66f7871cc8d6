import { type AnswerType, scorers } from './registry.ts';
import { scoreReply } from './score-reply.ts';
import type { Asked } from './scorer.ts';

/** A reply's answer in the form that equal answers share, or null if it has none. */
export function extractAnswer(
  answerType: AnswerType,
  reply: { text: string; truncated: boolean },
  asked: Asked,
): string | null {
  const question = { question: asked.question, choices: asked.choices, references: [] };
  const { answer } = scoreReply(answerType, reply, question);
  return answer === null ? null : scorers[answerType].canonical(answer, question);
}
