import { extractAnswer } from '../answers/extract-answer.ts';
import { cutSteps } from '../attempt.ts';
import { type Ballot, endWith, type Episode, type Reply } from '../conversation.ts';
import { readVerdict } from '../verdicts/read-verdict.ts';
import { chainOfThought, workedReply } from './chain-of-thought.ts';
import { ATTEMPT_TEMPLATE, detectionInstruction } from './error-detection.ts';
import { openingMessages, render } from './prompt.ts';
import type { Strategy, Task } from './strategy.ts';

export interface SelfConsistencyOptions {
  samples: number;
  /** The vote of a sample that the model judges flawed. At 1 nothing is judged. */
  flawedWeight: number;
}

/** The first sample with the heaviest answer; between equal weights, the answer that was sampled first. */
export function winnerOf(ballots: Ballot[], flawedWeight: number): number {
  const weights = new Map<string, number>();
  for (const { vote, isFlawed } of ballots) {
    if (vote !== null) weights.set(vote, (weights.get(vote) ?? 0) + (isFlawed ? flawedWeight : 1));
  }
  const most = Math.max(...weights.values());
  const [winner] = [...weights].find(([, weight]) => most - weight < 1e-9) ?? [];
  return Math.max(
    ballots.findIndex(({ vote }) => vote === winner),
    0,
  );
}

async function ballotOf(
  { asked, answerType, options, generate }: Task<SelfConsistencyOptions>,
  reply: Reply,
): Promise<Ballot> {
  const sample = { text: reply.text, truncated: reply.ending === 'truncated' };
  const vote = answerType === 'OPEN' || reply.ending === 'rejected' ? null : extractAnswer(answerType, sample, asked);
  if (vote === null || options.flawedWeight === 1) return { ...sample, vote };
  const judgment = await generate({
    temperature: 0,
    messages: [
      { role: 'SYSTEM', content: detectionInstruction({ errorTypes: false, firstWrongStep: false }) },
      { role: 'USER', content: render(ATTEMPT_TEMPLATE, { ...asked, steps: cutSteps(reply.text) }) },
    ],
  });
  const verdict = readVerdict({ text: judgment.text, truncated: judgment.ending !== 'finished' });
  return { ...sample, vote, judgment: judgment.text, isFlawed: verdict?.hasError };
}

/** Samples several chains of thought, and lets their answers vote. */
export const selfConsistency: Strategy<SelfConsistencyOptions> = {
  ...chainOfThought,
  version: 1,
  temperature: 0.7,
  label: ({ samples, flawedWeight }) =>
    `self-consistency of ${samples}${flawedWeight === 1 ? '' : `, flawed weight ${flawedWeight}`}`,
  async run(task): Promise<Episode> {
    const messages = openingMessages(task.prompt, task.asked, workedReply);
    const replies = await settled(
      Array.from({ length: task.options.samples }, (_, sample) => task.generate({ messages, sample })),
    );
    const ballots = await settled(replies.map((reply) => ballotOf(task, reply)));
    return { ...endWith(messages, replies[winnerOf(ballots, task.options.flawedWeight)]!), ballots };
  },
};

/** `Promise.all`, but it waits for the calls in flight before it fails, so that their replies are kept. */
async function settled<T>(promises: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}
