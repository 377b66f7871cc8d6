import { endWith } from '../conversation.ts';
import { ANSWER_FORMS, answerSentence, openingMessages } from './prompt.ts';
import type { Strategy } from './strategy.ts';

/** Asks for the answer alone. */
export const direct: Strategy = {
  version: 1,
  label: () => 'direct',
  temperature: 0,
  maxTokens: 1024,
  instruction: (answerType) =>
    answerType === 'OPEN'
      ? 'Answer the request.'
      : `Answer the question without explaining. Write only ${ANSWER_FORMS[answerType]}.`,
  canShow: ({ references, attempt }) => references.length > 0 || attempt?.answerIsCorrect !== false,
  async run({ asked, prompt, generate }) {
    const messages = openingMessages(prompt, asked, answerSentence);
    return endWith(messages, await generate({ messages }));
  },
};
