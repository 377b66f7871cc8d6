import { splitReasoning } from './answers/reasoning.ts';
import { answerOf, type Episode, type Generate } from './conversation.ts';
import { type Asked, render } from './strategies/prompt.ts';

const INSTRUCTION =
  'You gave this reply to the question. Say whether its final answer is right; the reasoning does not matter. ' +
  'End with "Verdict: correct" or "Verdict: incorrect".';

/** Asks the model whether its own final answer is right. Undefined if it wrote nothing to judge. */
export async function judgeOwnAnswer(
  asked: Asked,
  episode: Episode,
  generate: Generate,
): Promise<Episode['selfJudgment']> {
  const answer = splitReasoning(answerOf(episode)).text.trim();
  if (!answer) return undefined;
  const reply = await generate({
    temperature: 0,
    messages: [
      { role: 'SYSTEM', content: INSTRUCTION },
      { role: 'USER', content: `${render('Question: {{question}}', asked)}\n\nYour reply:\n${answer}` },
    ],
  });
  return { text: reply.text, truncated: reply.ending !== 'finished' };
}
