import { type AnswerType, scorers } from './answers/registry.ts';
import { type Outcome, type Score, scoreReply } from './answers/score-reply.ts';
import type { Episode } from './conversation.ts';
import type { Question } from './example.ts';
import type { Observation } from './metrics/metric.ts';
import { METRIC_NAMES, type MetricName, metrics } from './metrics/registry.ts';

export interface EpisodeScore {
  outcome: Outcome;
  answer: string | null;
  observations: Partial<Record<MetricName, Observation>>;
}

export function fitsAnswerType(answerType: AnswerType, question: Question): boolean {
  return question.references.every((reference) => scorers[answerType].accepts(reference, question));
}

/** Grows whenever a score of this type could change. A NUMBER dataset may hold some TEXT answers. */
export function scorerVersion(answerType: AnswerType): number {
  return scorers[answerType].version + (answerType === 'NUMBER' ? scorers.TEXT.version - 1 : 0);
}

export function scoreEpisode(answerType: AnswerType, question: Question, episode: Episode): EpisodeScore {
  const score = scoreAnswer(fitsAnswerType(answerType, question) ? answerType : 'TEXT', question, episode);
  const observations: EpisodeScore['observations'] = {};
  for (const name of METRIC_NAMES) {
    const observation = metrics[name].observe({ answerType, score });
    if (observation) observations[name] = observation;
  }
  return { outcome: score.outcome, answer: score.answer, observations };
}

function scoreAnswer(answerType: AnswerType, question: Question, { messages, answerAt, ending }: Episode): Score {
  if (ending === 'rejected') return { outcome: 'REJECTED', answer: null, f1: 0 };
  const text = answerAt === null ? '' : messages[answerAt]!.content;
  return scoreReply(answerType, { text, truncated: ending === 'truncated' }, question);
}
