import { endWith } from '../conversation.ts';
import type { Question } from '../example.ts';
import { ANSWER_FORMS, answerSentence, openingMessages } from './prompt.ts';
import type { Strategy } from './strategy.ts';

export function workedReply(shot: Question): string {
  return (
    shot.attempt?.correction ?? (shot.solution ? `${shot.solution}\n${answerSentence(shot)}` : answerSentence(shot))
  );
}

/** Asks for the reasoning and then the answer. */
export const chainOfThought: Strategy = {
  version: 1,
  label: () => 'chain of thought',
  temperature: 0,
  maxTokens: 1024,
  instruction: (answerType) => `Work through the question step by step. End with ${ANSWER_FORMS[answerType]}.`,
  canShow: ({ attempt }) =>
    attempt?.correction !== undefined || (attempt?.answerIsCorrect !== false && !attempt?.hasError),
  async run({ asked, prompt, generate }) {
    const messages = openingMessages(prompt, asked, workedReply);
    return endWith(messages, await generate({ messages }));
  },
};
