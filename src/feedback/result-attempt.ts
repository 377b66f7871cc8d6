import { type Attempt, stepsOf } from '../../evaluators/attempt.ts';
import type { Episode, Message } from '../../evaluators/conversation.ts';
import { scoreOf, type Result } from '../evaluations/result.ts';
import type { Reader } from '../evaluations/transcript.ts';

export interface Tried extends Pick<Result, 'outcome' | 'observations'> {
  episode: Episode;
  question: string;
}

/** A result as an attempt, labelled by the scorer. Null if the model wrote nothing, or judged in place of answering. */
export function attemptOf({ episode, question, outcome, observations }: Tried, { transcript }: Reader): Attempt | null {
  const own = transcript(
    episode.output === undefined
      ? episode.messages.filter(({ isShot }) => !isShot)
      : [{ role: 'ASSISTANT', content: episode.output }],
  );
  if (episode.detection || !own.some(({ role }) => role === 'ASSISTANT')) return null;
  // A submitted prediction has no prompt, and a refined answer has several.
  const messages: Message[] = own.some(({ role }) => role === 'USER')
    ? own
    : [{ role: 'USER', content: question }, ...own];
  return {
    messages,
    steps: stepsOf(messages),
    truncated: episode.ending === 'finished' ? undefined : true,
    answerIsCorrect: episode.judgment?.verdict === 'UNSURE' ? undefined : outcome === 'CORRECT',
    f1: scoreOf(observations, 'F1') ?? undefined,
  };
}
